#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spanfold::formats {

// A source map of ECMA-426, plain or in sections. Lines and columns count from 0.
struct SourceMap {
  struct Source {
    std::string path;
    std::optional<std::string> content;
    bool is_ignored = false;  // The bundler says that it is not the application's.
  };

  struct Segment {
    uint32_t line = 0;  // In the generated script.
    uint32_t column = 0;
    int32_t source = -1;  // -1 for code that the bundler added.
    uint32_t source_line = 0;
    uint32_t source_column = 0;
    int32_t name = -1;
  };

  std::string debug_id;
  std::vector<Source> sources;
  std::vector<std::string> names;
  std::vector<Segment> segments;  // In order.

  // The last that begins at or before a place on its line. Null if there is none.
  const Segment* find(uint32_t line, uint32_t column) const;
};

// Throws kInvalid, with the cause.
SourceMap parse_source_map(std::string_view text);

}  // namespace spanfold::formats
