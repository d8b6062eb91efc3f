// The readers of spans. Whatever one of them takes must also come back unchanged from each of the writers.

#include <zstd.h>

#include "base/embedded.h"
#include "base/text.h"
#include "formats/collected.h"
#include "formats/files/flat_span.h"
#include "formats/files/trace_file.h"
#include "formats/otlp/otlp.h"
#include "formats/otlp/writer.h"
#include "formats/zipkin/zipkin.h"
#include "fuzz/target.h"

namespace spanfold::fuzz {

EmbeddedFiles fixture_files();

namespace {

using namespace formats;

constexpr size_t kMostDecompressed = 256 * kKiB;

// The views point into `row`.
FlatRow flat_row_of(const json::object& row) {
  const auto text = [&](std::string_view key) {
    return row.at(key).is_null() ? std::string_view() : std::string_view(row.at(key).as_string());
  };
  const auto number = [&](std::string_view key) { return row.at(key).to_number<int64_t>(); };
  return {text("trace_id"),        text("span_id"),         text("parent_span_id"),     text("span_name"),
          text("status_message"),  text("attributes_json"), text("resource_json"),      text("scope_json"),
          text("events_json"),     text("links_json"),      text("trace_state"),        text("types_json"),
          number("span_kind"),     number("status_code"),   number("process_id"),       number("thread_id"),
          number("logical_clock"), number("flags"),         number("start_time_nanos"), number("end_time_nanos"),
          number("duration_nanos")};
}

class RoundTrips final : public SpanSink {
 public:
  Tally tally;

  void set_origin(const Origin& origin) override { origin_ = origin; }

  void add(const Span& span) override {
    Collected sent;
    write(span, sent);
    require(is_utf8(to_text(sent.spans)), "a span's texts are UTF-8");
    const auto check = [&](std::string_view format, const auto& read_back) {
      Collected back;
      try {
        read_back(back);
      } catch (const Error& error) {
        require(false, fmt::format("what is written as {} can be read: {}", format, error.what()));
      }
      require(back.spans == sent.spans,
              fmt::format("{} gives {} for {}", format, to_text(back.spans), to_text(sent.spans)));
    };
    OtlpProtobufWriter protobuf;
    check("protobuf",
          [&](SpanSink& back) { decode_otlp_traces(write(span, protobuf).take(), Encoding::kProtobuf, back, tally); });
    OtlpJsonWriter text;
    check("JSON", [&](SpanSink& back) { decode_otlp_traces(write(span, text).take(), Encoding::kJson, back, tally); });
    if (span.end < span.start) return;  // No stored span is like that, and only those become rows.
    check("a row",
          [&](SpanSink& back) { FlatRowReader(back, tally).add(flat_row_of(to_flat_row(span, origin_, {}))); });
  }

 private:
  template <typename Sink>
  Sink& write(const Span& span, Sink& sink) const {
    sink.set_origin(origin_);
    sink.add(span);
    return sink;
  }

  Origin origin_;
};

template <Encoding encoding>
void read_otlp_traces(std::string_view input) {
  RoundTrips sink;
  decode_otlp_traces(input, encoding, sink, sink.tally);
}

void read_zipkin(std::string_view input) {
  RoundTrips sink;
  decode_zipkin(input, sink, sink.tally);
}

void read_file_of_traces(std::string_view input) {
  RoundTrips sink;
  MemoryStream file(input);
  OtlpProtobufWriter logs;
  uint64_t unpacked = 0;
  read_trace_file(file, {sink, logs}, sink.tally, [&](uint64_t bytes) {
    unpacked += bytes;
    if (unpacked > kMostDecompressed) fail(Fault::kTooLarge, "too large after decompression");
  });
}

// A line for each text column. Process, thread and clock are the input's length.
void read_flat_row(std::string_view input) {
  std::vector<std::string_view> line = split(input, '\n');
  line.resize(12);
  const auto number = static_cast<int64_t>(input.size());
  RoundTrips sink;
  FlatRowReader(sink, sink.tally).add({line[0],        line[1],    line[2], line[3], line[4],  line[5],
                                       line[6],        line[7],    line[8], line[9], line[10], line[11],
                                       number % 8 - 1, number % 4, number,  number,  number,   0,
                                       number,         0,          number});
}

// The first byte names the compression.
void read_compressed(std::string_view input) {
  if (input.empty()) return;
  const auto compression = static_cast<Compression>(static_cast<uint8_t>(input.front()) % 4 + 1);
  require(decompress(input.substr(1), compression, kMostDecompressed).size() <= kMostDecompressed, "the limit holds");
}

std::string fixture(std::string_view name) {
  return std::string(std::ranges::find(fixture_files(), name, &EmbeddedFile::name)->content);
}

std::string in_zstd(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

// The fixtures' spans, as one request.
template <typename Writer>
std::string rewritten(const std::string& content) {
  Writer writer;
  Tally tally;
  MemoryStream file(content);
  OtlpProtobufWriter logs;
  read_trace_file(file, {writer, logs}, tally);
  return writer.take();
}

constexpr std::string_view kRowSeed = R"(0a
b1
b0
pay
declined
{"n":1,"x":0.5,"raw":"AP8=","nan":"NaN","list":[null,{"a":true}]}
{"service.name":"shop"}
{"name":"lib","version":"1","attributes":{}}
[{"time_nanos":5,"name":"retry","types":{"raw":"bytes"},"attributes":{"raw":"AA=="}}]
[{"trace_id":"0b","span_id":"0c","flags":1}]
a=1
{"attributes":{"raw":"bytes","nan":"double"}})";

}  // namespace

std::vector<Target> span_targets() {
  using namespace std::string_literals;
  const std::string otlp = fixture("otlp.jsonl");
  const std::string protobuf = rewritten<OtlpProtobufWriter>(otlp);
  const std::string frame =
      "\0\0"s + static_cast<char>(protobuf.size() >> 8) + static_cast<char>(protobuf.size()) + protobuf;
  return {
      {"otlp_traces_protobuf", read_otlp_traces<Encoding::kProtobuf>, {protobuf}},
      {"otlp_traces_json", read_otlp_traces<Encoding::kJson>, {rewritten<OtlpJsonWriter>(otlp)}},
      {"zipkin", read_zipkin, {fixture("zipkin.json")}},
      {"trace_file",
       read_file_of_traces,
       {otlp, fixture("jaeger.json"), fixture("zipkin.json"), protobuf, frame, in_zstd(frame)}},
      {"parquet_row", read_flat_row, {std::string(kRowSeed)}},
      {"compression", read_compressed, {"\1\x78\x9c\x03\0\0\0\0\1"s, "\2" + in_zstd(otlp), "\3\x06"}},
  };
}

}  // namespace spanfold::fuzz
