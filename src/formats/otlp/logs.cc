#include "formats/otlp/logs.h"

#include <algorithm>

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/otlp/json.h"
#include "formats/otlp/protobuf.h"

namespace spanfold::formats {

// A record as either encoding gives it.
struct LogDraft {
  LogRecord record;
  Timestamp observed;
  SentIds ids;
  std::optional<uint32_t> occurrence;
};

namespace {

LogDraft read_protobuf_log(otlp_protobuf::Message message, Decoding& decoding) {
  using namespace otlp_protobuf;
  LogDraft draft;
  LogRecord& record = draft.record;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case fixed64(1): record.time = time_from_nanos(message.get_fixed64()); break;
      case varint(2): record.severity = message.get_int32(); break;
      case delimited(3): record.severity_text = decoding.text(bytes_of(message)); break;
      case delimited(5): record.body = read_value(message.get_message(), decoding); break;
      case delimited(6): decoding.attributes.add(read_attribute(message.get_message(), decoding)); break;
      case delimited(9): draft.ids.trace = TraceId::from_bytes(bytes_of(message)); break;
      case delimited(10): draft.ids.span = SpanId::from_bytes(bytes_of(message)); break;
      case fixed64(11): draft.observed = time_from_nanos(message.get_fixed64()); break;
      case delimited(12): record.event_name = decoding.text(bytes_of(message)); break;
      case varint(kOccurrenceField): draft.occurrence = message.get_uint32(); break;
      default: message.skip();
    }
  }
  record.attributes = decoding.take_attributes();
  return draft;
}

// A number, or a name such as `SEVERITY_NUMBER_ERROR2`. Each level has four numbers.
int32_t read_severity(Element element, Decoding& decoding) {
  constexpr std::array<std::string_view, 6> kLevels{"trace", "debug", "info", "warn", "error", "fatal"};
  if (element.is_string()) {
    const std::string name = to_lower(element.get_string().value());
    const auto* level = std::ranges::find_if(kLevels, [&](std::string_view known) { return name.contains(known); });
    if (level == kLevels.end()) return parse_number<int32_t>(name).value_or(0);
    return 4 * static_cast<int32_t>(level - kLevels.begin()) +
           (is_digit(name.back()) ? std::clamp(name.back() - '0', 1, 4) : 1);
  }
  return static_cast<int32_t>(std::min<uint64_t>(read_unsigned(element, decoding), 4 * kLevels.size()));
}

LogDraft read_json_log(Element object, Decoding& decoding) {
  LogDraft draft;
  LogRecord& record = draft.record;
  otlp_json::for_each_field(object, decoding, [&](std::string_view key, Element value) {
    if (key == "timeUnixNano") record.time = time_from_nanos(read_unsigned(value, decoding));
    if (key == "observedTimeUnixNano") draft.observed = time_from_nanos(read_unsigned(value, decoding));
    if (key == "severityNumber") record.severity = read_severity(value, decoding);
    if (key == "severityText") record.severity_text = read_text(value, decoding);
    if (key == "eventName") record.event_name = read_text(value, decoding);
    if (key == "body") record.body = otlp_json::read_value(value, decoding);
    if (key == "attributes") record.attributes = otlp_json::read_attributes(value, decoding);
    if (key == "traceId") draft.ids.trace = read_trace_id(value);
    if (key == "spanId") draft.ids.span = read_span_id(value);
  });
  return draft;
}

}  // namespace

void KeptLogs::add(LogDraft draft, const Origin& origin, Decoding& decoding) {
  if (decoding.past_limit) return decoding.tally.add(Counter::kLogPastLimit);
  if (decoding.malformed) return decoding.tally.add(Counter::kLogMalformed);
  LogRecord& record = draft.record;
  if (record.time == kEarliest) record.time = draft.observed;
  record.trace_id = draft.ids.trace.value_or(TraceId{});
  record.span_id = draft.ids.span.value_or(SpanId{});
  const auto error = error_of(record, decoding.arena);
  if (!error && !record.trace_id) return decoding.tally.add(Counter::kSkippedLog);
  if (!draft.ids.trace || !draft.ids.span) decoding.tally.add(Counter::kRepairedErrorId);
  if (draft.occurrence) {
    record.occurrence = *draft.occurrence;
  } else if (!error || error->sender_id.empty()) {  // Errors with one uid are one.
    const Uint128 own = error ? hash_fields(error->time, error->trace_id, error->span_id, error->type, error->message,
                                            error->stack, hash_of(error->attributes))
                              : hash_of(record);
    record.occurrence = count_occurrence(hash_fields(own, hash_of(origin.resource)));
  }
  sink_.add(record, origin);
}

void KeptLogs::end_request() {
  if (!occurrences_.empty()) occurrences_ = decltype(occurrences_)();
}

uint32_t KeptLogs::count_occurrence(Uint128 hash) {
  // More different records than any request can hold. A file of protobuf doesn't say where its requests end.
  constexpr size_t kMostRemembered = 4'000'000;
  if (occurrences_.size() == kMostRemembered) end_request();
  return occurrences_[static_cast<uint64_t>(hash)]++;
}

void otlp_json::read_logs(Element request, KeptLogs& logs, Tally& tally) {
  Origin origin;
  for_each_record(
      request, kLogs, tally, [&](const Origin& next) { origin = next; },
      [&](Element object, Decoding& decoding) { logs.add(read_json_log(object, decoding), origin, decoding); });
}

void otlp_protobuf::read_logs(std::string_view request, KeptLogs& logs, Tally& tally) {
  Origin origin;
  for_each_record(
      request, tally, Counter::kLogMalformed, [&](const Origin& next) { origin = next; },
      [&](Message message, Decoding& decoding) { logs.add(read_protobuf_log(message, decoding), origin, decoding); });
}

void decode_otlp_logs(std::string_view request, Encoding encoding, LogSink& sink, Tally& tally) {
  KeptLogs logs(sink);
  if (encoding == Encoding::kProtobuf) {
    otlp_protobuf::read_logs(request, logs, tally);
  } else if (!trim(request).empty()) {
    otlp_json::read_logs(JsonParser().parse(request, tally), logs, tally);
  }
}

}  // namespace spanfold::formats
