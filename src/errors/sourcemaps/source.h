#pragma once

#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source_map.h"

namespace spanfold::errors {

// A place in the source that people wrote. Its views are into its map.
struct SourcePlace {
  std::string_view file;
  uint32_t line = 0;  // From 1, as is the column.
  uint32_t column = 0;
  std::string_view name;                    // Of the identifier there, if the map has it.
  std::span<const std::string_view> lines;  // Of the whole file. Empty if the map lacks it.
  bool is_ignored = false;

  // The nearest function around it that has a name, going by the lines' indentation. Empty if none is found.
  std::string_view enclosing_function() const;
};

// A source map that is ready for lookups.
class LoadedMap {
 public:
  // Throws kInvalid.
  explicit LoadedMap(std::string_view text);
  LoadedMap(const LoadedMap&) = delete;
  LoadedMap& operator=(const LoadedMap&) = delete;

  // For a place in the script, from 1. Else why the map doesn't fit it.
  std::expected<SourcePlace, std::string> find(uint32_t line, uint32_t column) const;
  // About how much memory it takes.
  uint64_t bytes() const { return bytes_; }

 private:
  formats::SourceMap map_;
  std::vector<std::vector<std::string_view>> lines_;  // Of each source.
  uint64_t bytes_;
};

}  // namespace spanfold::errors
