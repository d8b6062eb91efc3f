#include "formats/files/trace_file.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/files/console_span.h"
#include "formats/files/json_file.h"
#include "formats/files/protobuf_file.h"
#include "formats/jaeger/jaeger.h"
#include "formats/json_repair.h"
#include "formats/otlp/json.h"
#include "formats/zipkin/reader.h"

namespace spanfold::formats {
namespace {

constexpr std::string_view kFormats = "OTLP (JSON or protobuf), Jaeger JSON, Zipkin v2 JSON or Parquet";
constexpr int kMostWrappings = 3;  // A compressed file of frames that are compressed themselves.

class MeteredStream final : public ByteStream {
 public:
  MeteredStream(ByteStream& input, const Meter& meter) : input_(input), meter_(meter) {}

  std::string_view next() override {
    const std::string_view piece = input_.next();
    meter_(piece.size());
    return piece;
  }

 private:
  ByteStream& input_;
  const Meter& meter_;
};

// A line feed is also protobuf's first byte, but text has no other control characters.
bool is_protobuf(std::string_view start) {
  return start.starts_with('\n') &&
         std::ranges::any_of(start, [](char c) { return c >= 0 && c < ' ' && c != '\t' && c != '\r' && c != '\n'; });
}

bool is_json(std::string_view start) {
  if (start.starts_with(kByteOrderMark)) start.remove_prefix(kByteOrderMark.size());
  return trim(start).empty() || trim(start).front() == '{' || trim(start).front() == '[';
}

// The Collector's file exporter puts a big-endian length of four bytes before each request.
bool is_frame(std::string_view start) {
  return start.size() > 4 && static_cast<uint8_t>(start[0]) < 8 &&
         (start[4] == '\n' || start[4] == '{' || compression_of(start.substr(4)) != Compression::kNone);
}

class TraceFile {
 public:
  TraceFile(const FileSinks& sinks, Tally& tally, const Meter& meter)
      : spans_(sinks.spans), logs_(sinks.logs), tally_(tally), meter_(meter), zipkin_(sinks.spans, tally) {}

  void read(ByteStream& input, int wrappings) {
    FileCursor cursor(input);
    const std::string_view start = cursor.peek(4 * kKiB);
    const Compression compression = compression_of(start);
    if (compression != Compression::kNone && wrappings < kMostWrappings) {
      RestOfFile rest(cursor);
      const auto decompressed = decompressing(rest, compression);
      MeteredStream metered(*decompressed, meter_);
      return read(metered, wrappings + 1);
    }
    if (is_frame(start) && wrappings < kMostWrappings) return read_frames(cursor, wrappings + 1);
    if (is_protobuf(start)) return read_protobuf_file(cursor, spans_, logs_, tally_);
    if (start.empty()) {
      cursor.check_stream();
      fail(Fault::kInvalid, "the file is empty");
    }
    if (is_json(start))
      return for_each_json_document(
          cursor, tally_, [&](Element document) { read_json(document); }, [&] { logs_.end_request(); });
    if (is_parquet(start)) fail(Fault::kInvalid, "Parquet is read only from a plain file: unpack or save it first");
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
      fail(Fault::kInvalid, "the file is in UTF-16: save it as UTF-8");
    }
    fail(Fault::kInvalid, "byte 0: not {}: it starts with {}", kFormats, excerpt(start.substr(0, 20)));
  }

  void finish() { zipkin_.finish(); }

 private:
  void read_frames(FileCursor& cursor, int wrappings) try {
    while (!cursor.peek(1).empty()) {
      size_t length = 0;
      for (const char byte : cursor.peek(4)) length = length << 8 | static_cast<uint8_t>(byte);
      if (length > kLargestPart) fail(Fault::kInvalid, "its length is damaged");
      const std::string_view frame = cursor.peek(4 + length);
      if (frame.size() < 4 + length) {
        cursor.check_stream();
        fail(Fault::kInvalid, "the file is cut off");
      }
      MemoryStream content(frame.substr(4));
      if (length > 0) read(content, wrappings);
      logs_.end_request();
      cursor.advance(frame.size());
    }
    cursor.check_stream();
  } catch (const Error& error) {
    fail(error.fault(), "the frame at byte {}: {}", cursor.offset(), error.what());
  }

  void read_json(Element document) {
    if (document.is_array()) {
      for (const Element item : simdjson::dom::array(document)) read_json(item);
    } else if (member_of(document, "traceId") || (member_of(document, "id") && member_of(document, "localEndpoint"))) {
      zipkin_.add(document);
    } else if (is_console_span(document)) {
      read_console_span(document, spans_, tally_);
    } else if (member_of(document, "spanID")) {
      read_jaeger_span(document, spans_, tally_);
    } else if (member_of(document, "spans") && (member_of(document, "traceID") || member_of(document, "processes"))) {
      read_jaeger_trace(document, spans_, tally_);
    } else if (const auto data = member_of(document, "data")) {
      read_json(*data);
    } else if (!read_otlp(document) && simdjson::minify(document) != "{}") {
      fail(Fault::kInvalid, "not {}: found {}", kFormats, excerpt(simdjson::minify(document)));
    }
  }

  bool read_otlp(Element request) {
    const auto traces = otlp_json::resources_of(request, otlp_json::kTraces);
    const auto logs = otlp_json::resources_of(request, otlp_json::kLogs);
    const auto metrics = otlp_json::resources_of(request, otlp_json::kMetrics);
    if (traces) otlp_json::read_traces(request, spans_, tally_);
    if (logs) otlp_json::read_logs(request, logs_, tally_);
    if (metrics) {
      otlp_json::for_each_record(
          request, otlp_json::kMetrics, tally_, [](const Origin&) {},
          [&](Element, Decoding&) { tally_.add(Counter::kSkippedMetric); });
    }
    return traces || logs || metrics;
  }

  SpanSink& spans_;
  KeptLogs logs_;
  Tally& tally_;
  const Meter& meter_;
  ZipkinReader zipkin_;
};

}  // namespace

void read_trace_file(ByteStream& file, const FileSinks& sinks, Tally& tally, const Meter& meter) {
  TraceFile reader(sinks, tally, meter);
  try {
    reader.read(file, 0);
  } catch (const Error& error) {
    if (error.fault() == Fault::kInvalid) reader.finish();
    throw;
  }
  reader.finish();
}

}  // namespace spanfold::formats
