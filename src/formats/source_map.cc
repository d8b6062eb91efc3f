#include "formats/source_map.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "formats/json_pointer.h"

namespace spanfold::formats {
namespace {

std::pair<uint32_t, uint32_t> position_of(const SourceMap::Segment& segment) { return {segment.line, segment.column}; }

// Takes one number of base64 digits, each with five bits and a flag that more follow. The lowest bit is the sign.
int64_t take_vlq(std::string_view& rest) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  int64_t bits = 0;
  for (int shift = 0; shift <= 30 && !rest.empty() && kDigits.contains(rest[0]); shift += 5) {
    const auto digit = static_cast<int64_t>(kDigits.find(rest[0]));
    rest.remove_prefix(1);
    bits |= (digit & 31) << shift;
    if (digit < 32) return bits % 2 == 0 ? bits / 2 : -(bits / 2);
  }
  fail(Fault::kInvalid, "its `mappings` are damaged");
}

// Each number of a segment is the difference from that of the segment before.
void read_mappings(std::string_view rest, SourceMap::Segment origin, SourceMap& map) {
  enum Field { kColumn, kSource, kSourceLine, kSourceColumn, kName, kFields };
  std::array<int64_t, kFields> at{origin.column, origin.source, 0, 0, origin.name};
  for (uint32_t line = origin.line; !rest.empty();) {
    if (strip_prefix(rest, ";")) {
      ++line;
      at[kColumn] = 0;
    } else if (!strip_prefix(rest, ",")) {
      size_t fields = 0;
      for (; fields < kFields && !rest.empty() && rest[0] != ',' && rest[0] != ';'; ++fields)
        at[fields] += take_vlq(rest);
      const bool has_source = fields > kSourceColumn;
      if ((fields > 1 && !has_source) || std::ranges::min(at) < 0 ||
          (has_source && at[kSource] >= std::ssize(map.sources)))
        fail(Fault::kInvalid, "its `mappings` point outside its `sources`");
      const bool has_name = fields > kName && at[kName] < std::ssize(map.names);
      map.segments.push_back({line, static_cast<uint32_t>(at[kColumn]),
                              has_source ? static_cast<int32_t>(at[kSource]) : -1,
                              static_cast<uint32_t>(at[kSourceLine]), static_cast<uint32_t>(at[kSourceColumn]),
                              has_name ? static_cast<int32_t>(at[kName]) : -1});
    }
  }
}

uint32_t number_at(Element root, std::string_view pointer) {
  uint64_t number = 0;
  return root.at_pointer(pointer).get(number) == simdjson::SUCCESS ? static_cast<uint32_t>(number) : 0;
}

void add_section(Element section, uint32_t line, uint32_t column, SourceMap& map) {
  const auto mappings = element_at(section, "/mappings");
  if (!mappings || !mappings->is_string()) fail(Fault::kInvalid, "it has no `mappings`");
  const SourceMap::Segment origin{line, column, static_cast<int32_t>(map.sources.size()),
                                  0,    0,      static_cast<int32_t>(map.names.size())};

  std::string root(text_at(section, "/sourceRoot"));
  if (!root.empty() && !root.ends_with('/')) root += '/';
  const std::vector<Element> contents = items_at(section, {"/sourcesContent"});
  for (size_t i = 0; const Element path : items_at(section, {"/sources"})) {
    SourceMap::Source& source = map.sources.emplace_back(SourceMap::Source{root + std::string(text_at(path, ""))});
    if (i < contents.size() && contents[i].is_string()) source.content = text_at(contents[i], "");
    ++i;
  }
  for (const Element ignored : items_at(section, {"/ignoreList", "/x_google_ignoreList"})) {
    if (const size_t i = origin.source + size_t{number_at(ignored, "")}; i < map.sources.size())
      map.sources[i].is_ignored = true;
  }
  for (const Element name : items_at(section, {"/names"})) map.names.emplace_back(text_at(name, ""));
  read_mappings(text_at(*mappings, ""), origin, map);
}

}  // namespace

const SourceMap::Segment* SourceMap::find(uint32_t line, uint32_t column) const {
  const auto next = std::ranges::upper_bound(segments, std::pair(line, column), {}, position_of);
  return next == segments.begin() || std::prev(next)->line != line ? nullptr : &*std::prev(next);
}

SourceMap parse_source_map(std::string_view text) {
  // A server may put this line first, so that the map can't be run as a script.
  if (text.starts_with(")]}")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  JsonParser parser;
  Tally ignored;
  const Element root = parser.parse(text, ignored);
  SourceMap map{.debug_id = std::string(first_text_at(root, {"/debugId", "/debug_id"}))};
  if (!element_at(root, "/sections")) add_section(root, 0, 0, map);
  for (const Element section : items_at(root, {"/sections"})) {
    add_section(element_at(section, "/map").value_or(section), number_at(section, "/offset/line"),
                number_at(section, "/offset/column"), map);
  }
  std::ranges::stable_sort(map.segments, {}, position_of);
  return map;
}

}  // namespace spanfold::formats
