#include "errors/sourcemaps/source.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.h"
#include "errors/pattern.h"

namespace spanfold::errors {
namespace {

// A call has a segment at its own name. Maps by whole lines have one at the line's start.
constexpr uint32_t kFurthestFromSegment = 500;

// `src/cart.js` for `webpack://shop/./src/cart.js` and for `../../src/cart.js`.
std::string tidy_path(std::string path) {
  static const RE2 kLead(
      R"(^(webpack://[^/]*/|webpack-internal:///|turbopack:///\[project\]/|file://)?(\.\.?/)*|\?.*)");
  RE2::GlobalReplace(&path, kLead, "");
  return path;
}

// The last function that a line begins.
std::string_view function_begun_in(std::string_view line) {
  static const RE2 kDeclared(R"(.*\bfunction\b\s*\*?\s*([\w$]+).*)");
  static const RE2 kAssigned(
      R"((?:.*[^\w$])?([\w$]+)\s*(?::[^=(),]+)?[=:]\s*(?:(?:React\.)?(?:useCallback|memo|forwardRef)\()?(?:async\s*)?)"
      R"((?:function\b.*|(?:<[^>]*>)?(?:\([^()]*\)[^=;]*=>.*|\([{\[]?\s*)|[\w$]+\s*=>.*))");
  static const RE2 kMethod(
      R"(\s*(?:(?:static|async|get|set|public|private|protected|override)\s+|\*\s*)*(#?[\w$]+)\s*(?:<[^>]*>)?\([^()]*\)\s*(?::[^{]+)?\{.*)");
  constexpr auto kKeywords =
      std::to_array<std::string_view>({"if", "for", "while", "switch", "catch", "with", "function"});
  re2::StringPiece name;
  const bool found = RE2::FullMatch(line, kDeclared, &name) || RE2::FullMatch(line, kMethod, &name) ||
                     RE2::FullMatch(line, kAssigned, &name);
  return found && std::ranges::count(kKeywords, view(name)) == 0 ? view(name) : "";
}

}  // namespace

std::string_view SourcePlace::enclosing_function() const {
  constexpr size_t kLongestHeading = 300;
  if (lines.empty()) return "";
  size_t depth = std::string_view::npos;  // Only a line that is indented less can enclose the place.
  for (size_t i = line; i-- > 0 && depth > 0;) {
    const size_t indent = lines[i].find_first_not_of(" \t\r");
    if (indent >= depth || lines[i].substr(indent).starts_with("//")) continue;
    const std::string_view heading =
        lines[i].substr(0, std::min<size_t>(i + 1 == line ? column - 1 : SIZE_MAX, kLongestHeading));
    if (const std::string_view name = function_begun_in(heading); !name.empty()) return name;
    // A line that closes a list of parameters, or a block, goes with the one that opened it.
    depth = indent + (std::string_view(")}]{").contains(lines[i][indent]) ? 1 : 0);
  }
  return "";
}

LoadedMap::LoadedMap(std::string_view text)
    : map_(formats::parse_source_map(text)), bytes_(2 * text.size() + map_.segments.size() * sizeof(map_.segments[0])) {
  for (formats::SourceMap::Source& source : map_.sources) {
    source.path = tidy_path(std::move(source.path));
    lines_.push_back(source.content ? split(*source.content, '\n') : std::vector<std::string_view>());
  }
}

std::expected<SourcePlace, std::string> LoadedMap::find(uint32_t line, uint32_t column) const {
  const auto* segment = map_.find(line - 1, column - 1);
  if (segment == nullptr || segment->source < 0 || column - segment->column > kFurthestFromSegment)
    return std::unexpected(fmt::format("it has nothing for line {}, column {}", line, column));
  const auto& source = map_.sources[segment->source];
  const auto& lines = lines_[segment->source];
  if (!lines.empty() && segment->source_line >= lines.size())
    return std::unexpected(fmt::format("it points past the end of {}", source.path));
  return SourcePlace{source.path,
                     segment->source_line + 1,
                     segment->source_column + 1,
                     segment->name < 0 ? std::string_view() : map_.names[segment->name],
                     lines,
                     source.is_ignored};
}

}  // namespace spanfold::errors
