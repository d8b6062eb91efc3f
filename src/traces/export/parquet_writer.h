#pragma once

#include <filesystem>
#include <string_view>

#include "engine/engine.h"

namespace spanfold::traces {

// Sorts flat rows (formats/files/flat_span.h) and writes them as one Parquet file, with the engine's own writer.
// The rows wait in a table, so memory is bounded and `scratch` must be an embedded engine with an empty store.
class ParquetWriter {
 public:
  explicit ParquetWriter(engine::Engine& scratch);

  // Whole lines of JSON, in any order.
  void add_rows(std::string_view lines);
  // `path` must be new, and its last part free of wildcards.
  void write(const std::filesystem::path& path);

 private:
  engine::Engine& engine_;
};

}  // namespace spanfold::traces
