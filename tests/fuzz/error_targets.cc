// The readers of error events, and the grouping of whatever they take.

#include <protozero/pbf_writer.hpp>

#include "base/json.h"
#include "base/size.h"
#include "base/text.h"
#include "errors/grouping/browser.h"
#include "errors/grouping/fingerprint.h"
#include "errors/sourcemaps/source.h"
#include "formats/otlp/logs.h"
#include "formats/sentry/artifact_bundle.h"
#include "formats/sentry/sentry.h"
#include "fuzz/target.h"
#include "model/attribute_json.h"

namespace spanfold::fuzz {
namespace {

struct Grouping final : ErrorSink, LogSink, SpanSink {
  Tally tally;

  void set_origin(const Origin&) override {}
  void add(const Span& span) override { require(is_utf8(span.name), "a span's name is UTF-8"); }

  void add(const LogRecord& record, const Origin& origin) override {
    Arena arena;
    if (const auto error = error_of(record, arena)) add(*error, origin);
  }

  void add(const ErrorEvent& event, const Origin& origin) override {
    const json::array texts{event.type, event.message, event.stack, to_plain_json(event.attributes),
                            to_plain_json(origin.resource)};
    require(is_utf8(to_text(texts)), "an event's texts are UTF-8");
    Arena arena;
    const ErrorEvent plain = errors::with_plain_stack(event, arena);
    const errors::Grouping grouping = errors::group("shop", plain);
    require(is_utf8(grouping.type) && is_utf8(grouping.message), "its title is UTF-8");
    require(fingerprint_of(plain, grouping).value != 0, "a fingerprint is never zero");
  }
};

template <formats::Encoding encoding>
void read_otlp_logs(std::string_view input) {
  Grouping sink;
  formats::decode_otlp_logs(input, encoding, sink, sink.tally);
}

void read_sentry(std::string_view input) {
  Grouping sink;
  formats::decode_sentry_envelope(input, {sink, sink, sink.tally});
}

// The first line is the message, and all of it the stack.
void group_error(std::string_view input) {
  const std::string text = repair_utf8(input);
  Grouping().add(ErrorEvent{.type = "Error", .message = split(text, '\n').front(), .stack = text}, {});
}

void read_source_map(std::string_view input) {
  const errors::LoadedMap map(input);
  for (uint32_t at = 1; at < 40; ++at) {
    if (const auto place = map.find(1 + at % 3, at)) require(is_utf8(place->enclosing_function()), "a name is UTF-8");
  }
}

void read_bundle(std::string_view input) {
  formats::read_artifact_bundle(input, kMiB, [](const formats::BundledMap& map) { read_source_map(map.content); });
}

void read_user_agent(std::string_view input) {
  require(is_utf8(errors::browser_family(repair_utf8(input))), "a family is UTF-8");
}

std::string protobuf_log() {
  const auto field = [](uint32_t number, const std::string& content) {
    std::string bytes;
    protozero::pbf_writer(bytes).add_bytes(number, content);
    return bytes;
  };
  const std::string attribute = field(1, "exception.type") + field(2, field(1, "Timeout"));
  const std::string severity = "\x10\x11";
  return field(1, field(2, field(2, severity + field(5, field(1, "no answer")) + field(6, attribute) +
                                        field(9, "0123456789abcdef"))));
}

constexpr const char* kJsonLog = R"({"resourceLogs":[{"resource":{},"scopeLogs":[{"logRecords":[{"timeUnixNano":"5",
  "severityNumber":17,"severityText":"ERROR","traceId":"0a","spanId":"b1","body":{"kvlistValue":{"values":[]}},
  "attributes":[{"key":"exception.stacktrace","value":{"stringValue":"  at shop.js:1:2"}}]}]}]}]})";

constexpr const char* kEnvelope =
    R"({"event_id":"0a"}
{"type":"attachment","length":2}
hi
{"type":"event"}
{"timestamp":1700000000.5,"release":"1","tags":{"service":"shop"},"user":{"id":7},"fingerprint":["{{ default }}"],)"
    R"("request":{"url":"http://shop.test/a?b","headers":{"User-Agent":"x"}},"logentry":{"message":"%s","params":[1]},)"
    R"("contexts":{"trace":{"trace_id":"0a","span_id":"b1"}},"exception":{"values":[{"type":"TypeError","value":"no",)"
    R"("stacktrace":{"frames":[{"function":"pay","filename":"shop.js","lineno":1,"colno":2,"in_app":true}]}}]}})";

constexpr const char* kSourceMap =
    R"({"sources":["a.js"],"sourcesContent":["function pay() {\n  go();\n}"],"names":["go"],"mappings":"AAAA,IACEA;AACF"})";

// A ZIP archive with a manifest and one empty map.
constexpr const char* kBundle =
    "UEsDBBQAAAAAAOdTn10ajb8ZOAAAADgAAAANAAAAbWFuaWZlc3QuanNvbnsiZmlsZXMiOnsiYSI6eyJ0eXBlIjoic291cmNlX21hcCIsInVybCI6"
    "In4vYS5qcy5tYXAifX19UEsDBBQAAAAAAOdTn10Qu2yxDwAAAA8AAAABAAAAYXsibWFwcGluZ3MiOiIifVBLAQIUAxQAAAAAAOdTn10ajb8ZOAAA"
    "ADgAAAANAAAAAAAAAAAAAACAAQAAAABtYW5pZmVzdC5qc29uUEsBAhQDFAAAAAAA51OfXRC7bLEPAAAADwAAAAEAAAAAAAAAAAAAAIABYwAAAGFQ"
    "SwUGAAAAAAIAAgBqAAAAkQAAAAAA";

}  // namespace

std::vector<Target> error_targets() {
  return {
      {"otlp_logs_protobuf", read_otlp_logs<formats::Encoding::kProtobuf>, {protobuf_log()}},
      {"otlp_logs_json", read_otlp_logs<formats::Encoding::kJson>, {kJsonLog}},
      {"sentry", read_sentry, {kEnvelope}},
      {"grouping",
       group_error,
       {"order 7f3a at 10.0.0.1:80 got status 504 from 'http://a.test/b?c=1'\n    at async Cart.pay (/app.1f3c.js:1:2)",
        "x is undefined\npay@http://a.test/app.js:1:2\nglobal code@[native code]",
        "Traceback (most recent call last):\n  File \"/app/pay.py\", line 3, in pay\nKeyError: 'a'",
        "java.io.IOException: no\n\tat shop.Cart.lambda$pay$0(Cart.java:3)\nCaused by: x\n\t... 2 more",
        "goroutine 1 [running]:\nmain.(*Cart).pay(0x1)\n\t/app/cart.go:3 +0x1d",
        "no\n   at Shop.Cart.<Pay>d__1.MoveNext() in C:\\Cart.cs:line 3\n/app/cart.rb:3:in `pay'"}},
      {"source_map", read_source_map, {kSourceMap}},
      {"artifact_bundle", read_bundle, {decode_base64(kBundle).value()}},
      {"user_agent", read_user_agent, {"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}},
  };
}

}  // namespace spanfold::fuzz
