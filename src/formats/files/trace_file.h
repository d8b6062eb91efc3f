#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/counters.h"
#include "formats/compression.h"
#include "model/error_event.h"
#include "model/span.h"

namespace spanfold::formats {

struct FileSinks {
  SpanSink& spans;
  LogSink& logs;
};

// Is told the size of each piece that unpacking a file gives, and may throw to end the reading.
using Meter = std::function<void(uint64_t)>;
inline void unmetered(uint64_t) {}

// Parquet needs its end first, so it can't be read as a stream.
constexpr bool is_parquet(std::string_view start) { return start.starts_with("PAR1"); }

// Reads a file of any size in bounded memory, and tells its format by its content: OTLP, Jaeger or Zipkin v2 in JSON
// or JSON lines; OTLP protobuf, plain or in the Collector's length-prefixed frames; any of them in gzip or zstd.
// Metrics are counted. Everything before any damage reaches the sinks, and then an Error names the place and the
// cause.
void read_trace_file(ByteStream& file, const FileSinks& sinks, Tally& tally, const Meter& meter = unmetered);

}  // namespace spanfold::formats
