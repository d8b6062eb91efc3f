#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/counters.h"
#include "base/file.h"
#include "engine/engine.h"
#include "formats/files/trace_file.h"
#include "model/span.h"

namespace spanfold::traces {

// Reads spans in the flat schema, from any writer, with the engine's own Parquet reader.
// Every failure is a kInvalid that names the cause, such as a missing column.
class ParquetReader {
 public:
  // The engine must be embedded, and the file stay open.
  static ParquetReader of_file(engine::Engine& engine, const File& file);
  static ParquetReader of_bytes(engine::Engine& engine, std::string_view bytes);

  uint64_t rows() const { return rows_; }

  // In bounded memory.
  void read(SpanSink& sink, Tally& tally, const formats::Meter& meter = formats::unmetered);

 private:
  ParquetReader(engine::Engine& engine, std::string_view source, engine::Params params);

  engine::Engine& engine_;
  engine::Statement select_;
  uint64_t rows_ = 0;
};

}  // namespace spanfold::traces
