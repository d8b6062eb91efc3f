#pragma once

#include <cstdint>
#include <functional>
#include <limits>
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

// Parquet needs its end first, so it can't be read as a stream.
constexpr bool is_parquet(std::string_view start) { return start.starts_with("PAR1"); }

// Reads a file of any size in bounded memory, and tells its format by its content: OTLP, Jaeger or Zipkin v2 in JSON
// or JSON lines; OTLP protobuf, plain or in the Collector's length-prefixed frames; any of them in gzip or zstd.
// Metrics are counted. Everything before any damage reaches the sinks, and then an Error names the place and the
// cause. Each byte that decompression gives is taken from `allowance`, and past that the Error is kTooLarge.
void read_trace_file(ByteStream& file, const FileSinks& sinks, Tally& tally, uint64_t& allowance);
// Without a limit.
void read_trace_file(ByteStream& file, const FileSinks& sinks, Tally& tally);

}  // namespace spanfold::formats
