#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "base/counters.h"
#include "formats/compression.h"
#include "formats/otlp.h"
#include "model/span.h"

namespace spanfold::formats {

struct FileSinks {
  SpanSink& spans;
  // Takes an OTLP request of logs. Those in JSON are one line each.
  std::function<void(std::string_view request, Encoding encoding)> logs;
};

// Parquet needs its end first, so it can't be read as a stream.
constexpr bool is_parquet(std::string_view start) { return start.starts_with("PAR1"); }

// Reads a file of any size in bounded memory, and tells its format by its content: OTLP, Jaeger or Zipkin v2 in JSON
// or JSON lines; OTLP protobuf, plain or in the Collector's length-prefixed frames; any of them in gzip or zstd.
// Metrics are counted. Everything before any damage reaches the sinks, and then an Error names the place and the
// cause: kTooLarge past `limit` bytes after decompression.
void read_trace_file(ByteStream& file, const FileSinks& sinks, Tally& tally,
                     uint64_t limit = std::numeric_limits<uint64_t>::max());

}  // namespace spanfold::formats
