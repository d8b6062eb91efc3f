#include <fmt/format.h>

#include "base/json.h"
#include "formats/decoding.h"
#include "formats/nested_value.h"
#include "formats/otlp/writer.h"
#include "model/attribute_json.h"

namespace spanfold::formats {
namespace {

constexpr std::string_view kRunTail = "]}]}";

json::object key_value_of(const Attribute& attribute);

json::object any_value_of(const Value& value) {
  switch (value.type) {
    case ValueType::kEmpty: return {};
    case ValueType::kString: return {{"stringValue", value.text}};
    case ValueType::kBool: return {{"boolValue", to_plain_json(value)}};
    case ValueType::kInt: return {{"intValue", value.text}};
    case ValueType::kDouble: return {{"doubleValue", to_plain_json(value)}};
    case ValueType::kBytes: return {{"bytesValue", value.text}};
    case ValueType::kArray:
    case ValueType::kMap: break;
  }
  const bool is_array = value.type == ValueType::kArray;
  json::array items;
  for_each_inner(value, [&](const Attribute& item) {
    items.emplace_back(is_array ? any_value_of(item.value) : key_value_of(item));
  });
  return {{is_array ? "arrayValue" : "kvlistValue", json::object{{"values", std::move(items)}}}};
}

json::object key_value_of(const Attribute& attribute) {
  return {{"key", attribute.key}, {"value", any_value_of(attribute.value)}};
}

// Like every field, a list is left out when it holds its default.
template <typename Item>
void set_list(json::object& owner, std::string_view key, std::span<const Item> items,
              json::object (*convert)(const Item&)) {
  if (items.empty()) return;
  json::array& list = owner[key].emplace_array();
  for (const Item& item : items) list.emplace_back(convert(item));
}

void set_text(json::object& owner, std::string_view key, std::string_view text) {
  if (!text.empty()) owner[key] = text;
}

json::object event_of(const SpanEvent& event) {
  json::object object{{"timeUnixNano", fmt::to_string(unix_nanos(event.time))}, {"name", event.name}};
  set_list(object, "attributes", event.attributes, key_value_of);
  return object;
}

json::object link_of(const SpanLink& link) {
  json::object object{{"traceId", link.trace_id.hex()}, {"spanId", link.span_id.hex()}};
  set_text(object, "traceState", link.trace_state);
  set_list(object, "attributes", link.attributes, key_value_of);
  if (link.flags != 0) object["flags"] = link.flags;
  return object;
}

json::object span_of(const Span& span) {
  json::object object{{"traceId", span.trace_id.hex()}, {"spanId", span.span_id.hex()}};
  if (span.parent_span_id) object["parentSpanId"] = span.parent_span_id.hex();
  set_text(object, "traceState", span.trace_state);
  if (span.flags != 0) object["flags"] = span.flags;
  object["name"] = span.name;
  object["kind"] = otlp_number(span.kind);
  object["startTimeUnixNano"] = fmt::to_string(unix_nanos(span.start));
  object["endTimeUnixNano"] = fmt::to_string(unix_nanos(span.end));
  set_list(object, "attributes", span.attributes, key_value_of);
  set_list(object, "events", span.events, event_of);
  set_list(object, "links", span.links, link_of);
  json::object& status = object["status"].emplace_object();
  set_text(status, "message", span.status_message);
  if (span.status != SpanStatus::kUnset) status["code"] = static_cast<int>(span.status);
  return object;
}

}  // namespace

void OtlpJsonWriter::set_origin(const Origin& origin) {
  json::object resource;
  set_list(resource, "attributes", origin.resource, key_value_of);
  json::object scope;
  set_text(scope, "name", origin.scope.name);
  set_text(scope, "version", origin.scope.version);
  set_list(scope, "attributes", origin.scope.attributes, key_value_of);
  std::string head =
      fmt::format(R"({{"resource":{},"scopeSpans":[{{"scope":{},"spans":[)", to_text(resource), to_text(scope));
  if (head == run_head_) return;
  run_head_ = std::move(head);
  run_open_ = false;
}

void OtlpJsonWriter::add(const Span& span) {
  if (!run_open_ && !runs_.empty()) runs_ += kRunTail;
  if (!runs_.empty()) runs_ += ',';
  if (!run_open_) runs_ += run_head_;
  run_open_ = true;
  append_text(runs_, span_of(span));
}

std::string OtlpJsonWriter::take() {
  run_open_ = false;
  const std::string runs = std::exchange(runs_, {});
  return fmt::format(R"({{"resourceSpans":[{}{}]}})", runs, runs.empty() ? "" : kRunTail);
}

}  // namespace spanfold::formats
