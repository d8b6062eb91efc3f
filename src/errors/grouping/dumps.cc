#include "errors/grouping/dumps.h"

#include <algorithm>
#include <array>

#include "errors/pattern.h"

namespace spanfold::errors {
namespace {

// Just past the bracket that closes the one at `start`, or the end of a text that was cut.
size_t end_of_brackets(std::string_view text, size_t start) {
  const char open = text[start];
  const char close = std::string_view("})]>")[std::string_view("{([<").find(open)];
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = start; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted) continue;
    if (text[i] == open) ++depth;
    if (text[i] == close && text[i - 1] != '=' && --depth == 0) return i + 1;
  }
  return text.size();
}

// Braces always hold data. Other brackets also hold prose.
bool is_dump(std::string_view brackets, std::string_view before) {
  static const RE2 kFields(R"([,=]|\w:\S)");
  static const RE2 kObject(R"(<[A-Z][\w:.]*:? .*>)");
  if (brackets[0] == '<') return before.ends_with('#') || RE2::FullMatch(brackets, kObject);
  return brackets[0] == '{' || RE2::PartialMatch(brackets, kFields);
}

void append_causes(std::string& out, std::string_view dump) {
  static const RE2 kCause(
      R"re((?i)\b(?:(error|code|reason|errno)\\?['"]?(?:: ?| ?=>? ?)\\?['":]?([\w .-]+)|(status)\W{1,4}(\d{3})\b|(message|detail)\\?": ?\\?"([^"\\]*)))re");
  std::array<re2::StringPiece, 6> groups;
  auto& [a, b, c, d, e, f] = groups;
  for (re2::StringPiece rest = dump; RE2::FindAndConsume(&rest, kCause, &a, &b, &c, &d, &e, &f);) {
    for (const re2::StringPiece group : groups) out.append(group.empty() ? "" : " ").append(view(group));
  }
}

}  // namespace

std::string without_dumps(std::string_view message) {
  // Erlang's reasons are tuples that begin with their name.
  static const RE2 kTag(R"(\{:?([a-z_]+),)");
  std::string out;
  if (re2::StringPiece rest = message, tag; RE2::Consume(&rest, kTag, &tag)) out = view(tag);
  for (size_t start = 0; (start = message.find_first_of("{([<")) != std::string_view::npos;) {
    const std::string_view brackets = message.substr(start, end_of_brackets(message, start) - start);
    out += message.substr(0, start);
    message.remove_prefix(start + brackets.size());
    if (!is_dump(brackets, out)) {
      out += brackets;
      continue;
    }
    out += " 0";
    append_causes(out, brackets);
    out += "; ";
  }
  return out.append(message);
}

}  // namespace spanfold::errors
