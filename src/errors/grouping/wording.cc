#include "errors/grouping/wording.h"

#include <algorithm>

#include "errors/grouping/dumps.h"
#include "errors/grouping/mask.h"
#include "errors/pattern.h"
#include "model/message_template.h"

namespace spanfold::errors {
namespace {

// The property or function that an engine's message is about. A variable's short name is a minifier's.
std::string_view subject_of(std::string_view message) {
  static const RE2 kProperty(
      R"re((?:\((?:reading|setting)|property) ['"]([A-Za-z_$#][\w$]*)['"]|evaluating '[^']*\.([\w$#]+)(?:\([^']*\))?'\))re");
  static const RE2 kExpression(
      R"((?:\.([\w$#]+)|([\w$]{4,}))(?:\(\.*\))?\)? is (?:not|undefined|null)|variable: ([\w$]{4,}))");
  re2::StringPiece first, second, third;
  if (!RE2::PartialMatch(message, kProperty, &first, &second) && !message.starts_with("undefined is "))
    RE2::PartialMatch(message, kExpression, &first, &second, &third);
  return view(!first.empty() ? first : !second.empty() ? second : third);
}

// .NET words its own exceptions in the user's language. Applications throw a few of these types with words of theirs.
bool is_translated(const Exception& exception) {
  static const RE2 kBorrowed(R"(System\.(Application|InvalidOperation|Argument|NotSupported)?Exception)");
  return exception.type.starts_with("System.") &&
         (exception.frames[0].library || !RE2::FullMatch(exception.type, kBorrowed));
}

}  // namespace

std::string wording_of(const Exception& exception, const Place& place) {
  static const RE2 kSystemError(R"(^\[(?:Errno|WinError) -?\d+\])");
  static const RE2 kShortVariable(R"((^|[ '(])[A-Za-z_$][\w$]?(\.[A-Za-z_$]| is ))");
  std::string message(exception.message);
  if (place.keys.empty()) {
    if (is_engine_message(exception)) RE2::GlobalReplace(&message, kShortVariable, "\\1a\\2");
    return mask(message);
  }
  if (place.language == Language::kJavaScript && is_engine_message(exception))
    return std::string(place.is_nameless ? subject_of(exception.message) : "");
  if (is_translated(exception)) return "";
  // The system's words after its number are translated too.
  if (RE2::PartialMatch(message, kSystemError)) return message.substr(0, message.find(']'));
  return mask(without_dumps(message));
}

bool is_engine_message(const Exception& exception) {
  static const RE2 kType("(Type|Reference|Range|Syntax|Internal|URI)Error");
  static const RE2 kMessages(
      R"((?i)^(Uncaught )?(\w+Error: )?()"
      R"(can(not|'t) (read|set|access|destructure|convert|assign to|define|redefine|delete|add|create|use 'in'|mix)\b|)"
      R"(can't find variable|(undefined|null) (is not an object|has no properties)|\S+ is (undefined|null|read-only)$|)"
      R"(.* is not (a function|a constructor|defined|iterable|extensible|valid JSON)\b|)"
      R"(right(-hand)? side of |invalid ('in'|'instanceof') operand|invalid assignment to const|)"
      R"(assignment to (constant|undeclared)|attempted to assign to readonly|spread syntax requires|)"
      R"(maximum call stack size|too much recursion|invalid (array length|time value|date)$|array (size|length) (is|must)|)"
      R"(reduce of empty array|converting circular structure|cyclic object value|JSON\.stringify cannot|)"
      R"(unexpected (token|end of JSON)|.* in JSON at position|JSON\.parse: |JSON Parse error|)"
      R"(URI (malformed|error)|malformed URI|failed to fetch$|load failed$|NetworkError when attempting))");
  return RE2::FullMatch(exception.type, kType) && RE2::PartialMatch(exception.message, kMessages);
}

std::string with_values(std::string_view pattern) {
  return fill_template(pattern, [](std::string_view, size_t) { return "0"; });
}

}  // namespace spanfold::errors
