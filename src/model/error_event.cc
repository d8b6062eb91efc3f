#include "model/error_event.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "model/conventions.h"

namespace spanfold {
namespace {

constexpr int32_t kErrorSeverity = 17;

std::string_view or_else(std::string_view text, std::string_view fallback) { return text.empty() ? fallback : text; }

bool has_own_field(const Attribute& attribute) {
  return attribute.key == "exception.type" || attribute.key == "exception.message" ||
         attribute.key == "exception.stacktrace";
}

// OpenTracing's fields under OpenTelemetry's names.
Attributes as_exception(Attributes fields, Arena& arena) {
  const std::string_view message = first_text(fields, {"message", "error.object", "error"});
  std::vector<Attribute> renamed{{"exception.type", Value::of_string(first_text(fields, {"error.kind"}))},
                                 {"exception.message", Value::of_string(message)},
                                 {"exception.stacktrace", Value::of_string(first_text(fields, {"stack"}))}};
  std::ranges::copy_if(fields, std::back_inserter(renamed), [](const Attribute& field) {
    return field.key != "error.kind" && field.key != "message" && field.key != "stack" && !has_own_field(field);
  });
  return arena.copy<Attribute>(renamed);
}

// The fields that attributes give. The rest of `own` stay attributes, and hide those of `inherited`.
ErrorEvent event_from(Attributes own, Attributes inherited, Arena& arena) {
  std::vector<Attribute> all(own.begin(), own.end());
  std::unordered_set<std::string_view> own_keys;
  for (const Attribute& attribute : own) own_keys.insert(attribute.key);
  std::ranges::copy_if(inherited, std::back_inserter(all),
                       [&](const Attribute& attribute) { return !own_keys.contains(attribute.key); });

  ErrorEvent event{
      .type = or_else(first_text(own, {"exception.type"}), or_else(first_text(all, {"error.type"}), "Error")),
      .message = first_text(own, {"exception.message"}),
      .stack = first_text(own, {"exception.stacktrace"}),
      .fingerprint = first_text(all, {"error.fingerprint"})};
  std::erase_if(all, has_own_field);
  event.attributes = arena.copy<Attribute>(all);
  return event;
}

// Collectors that tail files often set the level's name and leave its number out.
bool is_severe(const LogRecord& record) {
  if (record.severity != 0) return record.severity >= kErrorSeverity;
  return std::ranges::any_of(
      std::array{"error", "err", "fatal", "critical", "crit", "severe", "alert", "emergency", "panic"},
      [&](const char* level) { return equals_any_case(record.severity_text, level); });
}

}  // namespace

bool reports_exception(const SpanEvent& event) {
  if (event.name == "exception") return true;
  return (event.name == "error" || first_text(event.attributes, {"event"}) == "error") &&
         !first_text(event.attributes, {"error.kind", "message", "error.object", "error", "stack"}).empty();
}

std::vector<ErrorEvent> errors_of(const Span& span, Arena& arena) {
  std::vector<ErrorEvent> errors;
  const auto add = [&](ErrorSource source, Timestamp time, Attributes own) -> ErrorEvent& {
    ErrorEvent& error = errors.emplace_back(event_from(own, span.attributes, arena));
    error.source = source;
    error.time = time;
    error.trace_id = span.trace_id;
    error.span_id = span.span_id;
    return error;
  };

  for (const SpanEvent& event : span.events) {
    if (!reports_exception(event)) continue;
    const bool has_time = event.time > kEarliest && event.time < kLatest;
    add(ErrorSource::kSpanEvent, has_time ? event.time : span.start,
        event.name == "exception" ? event.attributes : as_exception(event.attributes, arena));
  }
  if (errors.empty() && span.status == SpanStatus::kError) {
    ErrorEvent& error = add(ErrorSource::kSpanStatus, span.start, {});
    error.message_is_span_name = span.status_message.empty();
    error.message = or_else(span.status_message, operation_of(span, arena).name);
  }
  return errors;
}

std::optional<ErrorEvent> error_of(const LogRecord& record, Arena& arena) {
  const auto is_of_exception = [](const Attribute& attribute) { return attribute.key.starts_with("exception."); };
  const bool has_severity = record.severity != 0 || !record.severity_text.empty();
  if (has_severity ? !is_severe(record) : std::ranges::none_of(record.attributes, is_of_exception)) return std::nullopt;

  const std::array name{Attribute{"event.name", Value::of_string(record.event_name)}};
  ErrorEvent error = event_from(record.attributes, record.event_name.empty() ? Attributes() : name, arena);
  error.source = ErrorSource::kLog;
  error.time = record.time;
  error.message = or_else(error.message, or_else(record.body.text, record.event_name));
  error.occurrence = record.occurrence;
  error.sender_id = first_text(record.attributes, {"log.record.uid"});
  error.trace_id = record.trace_id;
  error.span_id = record.span_id;
  return error;
}

}  // namespace spanfold
