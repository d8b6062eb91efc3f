#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "formats/files/flat_span.h"
#include "model/attribute_json.h"
#include "model/conventions.h"

namespace spanfold::formats {
namespace {

// Arrays and maps go in as they are, so that every digit of their numbers survives.
std::string plain_text(Attributes attributes) {
  JsonWriter out;
  write_plain_json(out, attributes);
  return out.take();
}

// Names the strings that stand for something else.
json::object hidden_types(Attributes attributes) {
  json::object types;
  for (const auto& [key, value] : attributes) {
    if (value.type == ValueType::kBytes) types[key] = "bytes";
    if (value.type == ValueType::kDouble && !std::isfinite(*parse_number<double>(value.text))) types[key] = "double";
  }
  return types;
}

void write_with_attributes(JsonWriter& out, const json::object& fields, Attributes attributes) {
  out.begin_object().members(fields);
  if (json::object types = hidden_types(attributes); !types.empty()) out.key("types").value(std::move(types));
  write_plain_json(out.key("attributes"), attributes);
  out.end_object();
}

std::string scope_text(const Scope& scope) {
  JsonWriter out;
  write_with_attributes(out, {{"name", scope.name}, {"version", scope.version}}, scope.attributes);
  return out.take();
}

std::string events_text(std::span<const SpanEvent> events) {
  JsonWriter out;
  out.begin_array();
  for (const SpanEvent& event : events) {
    write_with_attributes(out, {{"time_nanos", unix_nanos(event.time)}, {"name", event.name}}, event.attributes);
  }
  return out.end_array().take();
}

std::string links_text(std::span<const SpanLink> links) {
  JsonWriter out;
  out.begin_array();
  for (const SpanLink& link : links) {
    const json::object fields{{"trace_id", link.trace_id.hex()},
                              {"span_id", link.span_id.hex()},
                              {"trace_state", link.trace_state},
                              {"flags", link.flags}};
    write_with_attributes(out, fields, link.attributes);
  }
  return out.end_array().take();
}

std::string types_text(const Span& span, const Origin& origin) {
  json::object types;
  if (json::object hidden = hidden_types(span.attributes); !hidden.empty()) types["attributes"] = std::move(hidden);
  if (json::object hidden = hidden_types(origin.resource); !hidden.empty()) types["resource"] = std::move(hidden);
  return to_text(types);
}

template <typename Number>
Number number_or_zero(const Span& span, const Origin& origin, std::string_view key) {
  const Value* value = find_attribute(span, origin, key);
  return value == nullptr ? 0 : parse_number<Number>(value->text).value_or(0);
}

}  // namespace

json::object to_flat_row(const Span& span, const Origin& origin, const PlaceInTrace& place) {
  return {
      {"trace_id", span.trace_id.hex()},
      {"span_id", span.span_id.hex()},
      {"parent_span_id", span.parent_span_id ? json::value(span.parent_span_id.hex()) : json::value()},
      {"span_name", span.name},
      {"span_kind", static_cast<int>(span.kind)},
      {"start_time_nanos", unix_nanos(span.start)},
      {"end_time_nanos", unix_nanos(span.end)},
      {"duration_nanos", span.duration().count()},
      {"logical_clock", place.logical_clock},
      {"process_id", number_or_zero<int32_t>(span, origin, "process.pid")},
      {"thread_id", number_or_zero<int64_t>(span, origin, "thread.id")},
      {"status_code", static_cast<int>(span.status)},
      {"status_message", span.status_message},
      {"attributes_json", plain_text(span.attributes)},
      {"resource_json", plain_text(origin.resource)},
      {"scope_json", scope_text(origin.scope)},
      {"events_json", events_text(span.events)},
      {"links_json", links_text(span.links)},
      {"trace_state", span.trace_state},
      {"flags", span.flags},
      {"types_json", types_text(span, origin)},
      {"service_name", deployment_of(origin.resource).service},
      {"trace_start_nanos", unix_nanos(place.trace_start)},
  };
}

}  // namespace spanfold::formats
