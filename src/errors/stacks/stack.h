#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "errors/stacks/frame.h"

namespace spanfold::errors {

// One exception of a printed stack. Its type and message are empty where the text doesn't give them.
struct Exception {
  std::string_view type;
  std::string_view message;   // Its first line.
  std::vector<Frame> frames;  // Innermost first.
  bool is_held = false;       // By an exception that only holds others. If not, it is the cause of the one before it.
  bool holds_others = false;
};

// The exception that was raised, and then its causes and whatever it holds, outermost first. There is always one.
// Reads what the runtimes of docs/errors.md print, and skips other lines. Takes time linear in the stack's length.
std::vector<Exception> parse_stack(std::string_view stack);

// Whether exceptions of this type only hold others.
bool is_container(std::string_view type);

// The text without a terminal's escape sequences.
std::string without_escapes(std::string_view text);

}  // namespace spanfold::errors
