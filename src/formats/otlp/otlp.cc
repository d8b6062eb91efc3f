#include "formats/otlp/otlp.h"

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/otlp/json.h"
#include "formats/otlp/protobuf.h"

namespace spanfold::formats {
namespace {

// OTLP's partial success also carries warnings, with a count of 0.
std::string export_reply(const Tally& tally, std::string_view signal, std::string_view json_field, Encoding encoding) {
  const uint64_t rejected = tally.total(fmt::format("{}_rejected", signal));
  std::string reasons;
  for (const CounterInfo& info : kCounters) {
    if (info.reason.empty() || !info.metric.starts_with(signal) || tally[info.counter] == 0) continue;
    reasons += fmt::format("{}{} {}: {}", reasons.empty() ? "" : "; ", tally[info.counter],
                           info.metric.substr(signal.size() + 1), info.explanation);
  }
  if (reasons.empty()) return encoding == Encoding::kJson ? "{}" : "";
  if (encoding == Encoding::kJson) {
    const json::object partial{{json_field, fmt::to_string(rejected)}, {"errorMessage", reasons}};
    return to_text(json::object{{"partialSuccess", partial}});
  }
  std::string partial;
  protozero::pbf_writer(partial).add_uint64(1, rejected);
  protozero::pbf_writer(partial).add_string(2, reasons);
  std::string reply;
  protozero::pbf_writer(reply).add_message(1, partial);
  return reply;
}

}  // namespace

Encoding otlp_encoding_of(std::string_view content_type) {
  const std::string type = to_lower(trim(content_type.substr(0, content_type.find(';'))));
  if (type == "application/x-protobuf" || type == "application/protobuf") return Encoding::kProtobuf;
  if (type == "application/json") return Encoding::kJson;
  fail(Fault::kUnsupported, "Content-Type {} isn't OTLP: send application/x-protobuf or application/json",
       excerpt(type));
}

std::string_view content_type_of(Encoding encoding) {
  return encoding == Encoding::kJson ? "application/json" : "application/x-protobuf";
}

void decode_otlp_traces(std::string_view request, Encoding encoding, SpanSink& sink, Tally& tally) {
  if (encoding == Encoding::kProtobuf) {
    otlp_protobuf::read_traces(request, sink, tally);
  } else if (!trim(request).empty()) {
    otlp_json::read_traces(JsonParser().parse(request, tally), sink, tally);
  }
}

std::string otlp_traces_reply(const Tally& tally, Encoding encoding) {
  return export_reply(tally, "spans", "rejectedSpans", encoding);
}

std::string otlp_logs_reply(const Tally& tally, Encoding encoding) {
  return export_reply(tally, "logs", "rejectedLogRecords", encoding);
}

std::string otlp_status(int grpc_code, std::string_view message, Encoding encoding) {
  const std::string text = repair_utf8(message);
  if (encoding == Encoding::kJson) return to_text(json::object{{"code", grpc_code}, {"message", text}});
  std::string status;
  protozero::pbf_writer(status).add_int32(1, grpc_code);
  protozero::pbf_writer(status).add_string(2, text);
  return status;
}

}  // namespace spanfold::formats
