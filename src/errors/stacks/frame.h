#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace spanfold::errors {

enum class Language { kJavaScript, kPython, kJava, kGo, kDotNet, kRuby, kPhp, kBeam, kRust, kNative };

// One call, in the stack's own words.
struct Frame {
  Language language = Language::kNative;
  std::string_view function;  // Empty for an anonymous one.
  std::string_view file;      // A path, a URL or a binary; may be empty.
  uint32_t line = 0;          // From 1; 0 when unknown.
  uint32_t column = 0;        // Likewise.
  bool awaited = false;       // Not on the stack at the time: the engine added it to show who was waiting.
  bool library = false;       // Of the runtime or a dependency, rather than of the application.
  std::string_view text;      // The line that it was read from.
};

// Reads a trimmed line in any of the known forms. Go and Rust put a frame's function on the line above.
std::optional<Frame> read_frame(std::string_view line, std::string_view line_above);

// The frames of a stack that is printed as an Erlang term.
std::vector<Frame> read_erlang_term(std::string_view text);

// Whether it lies in a script that a minifier wrote, going by its place and its file's name.
bool is_minified(const Frame& frame);

}  // namespace spanfold::errors
