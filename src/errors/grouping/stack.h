#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spanfold::errors {

enum class Language { kJavaScript, kPython, kJava, kGo, kDotNet, kRuby, kOther };

// One call, in the stack's own words.
struct Frame {
  Language language = Language::kOther;
  std::string_view function;  // Empty for an anonymous one.
  std::string_view file;      // A path or a URL; may be empty.
  uint32_t line = 0;          // 0 when unknown.
  bool awaited = false;       // Not on the stack at the time: the engine added it to show who was waiting.
  bool library = false;       // Of the runtime or a dependency, rather than of the application.
};

// The frames of the exception that was raised, innermost first, without those of its causes. Reads what V8, Firefox,
// Safari, Python, Java, Go, .NET and Ruby print, and skips other lines. Takes time linear in the stack's length.
std::vector<Frame> parse_stack(std::string_view stack);

}  // namespace spanfold::errors
