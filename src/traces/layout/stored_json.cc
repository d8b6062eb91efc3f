#include "traces/layout/stored_json.h"

#include <vector>

#include "base/json.h"
#include "model/attribute_json.h"

namespace spanfold::traces {
namespace {

std::string_view copy_text(const json::value& text, Arena& arena) { return arena.copy(text.as_string()); }

}  // namespace

std::string encode_resource(Attributes resource) { return resource.empty() ? "" : to_text(to_typed_json(resource)); }

Attributes decode_resource(std::string_view stored, Arena& arena) {
  return stored.empty() ? Attributes() : attributes_from_typed_json(parse_json(stored), arena);
}

std::string encode_scope(const Scope& scope) {
  return to_text(
      json::object{{"name", scope.name}, {"version", scope.version}, {"attributes", to_typed_json(scope.attributes)}});
}

Scope decode_scope(std::string_view stored, Arena& arena) {
  const json::value scope = parse_json(stored);
  return {copy_text(scope.at("name"), arena), copy_text(scope.at("version"), arena),
          attributes_from_typed_json(scope.at("attributes"), arena)};
}

std::string encode_extras(const Span& span) {
  if (span.trace_state.empty() && span.events.empty() && span.links.empty()) return {};
  json::array events;
  for (const SpanEvent& event : span.events) {
    events.push_back(json::object{
        {"time", unix_nanos(event.time)}, {"name", event.name}, {"attributes", to_typed_json(event.attributes)}});
  }
  json::array links;
  for (const SpanLink& link : span.links) {
    links.push_back(json::object{{"trace_id", link.trace_id.hex()},
                                 {"span_id", link.span_id.hex()},
                                 {"trace_state", link.trace_state},
                                 {"flags", link.flags},
                                 {"attributes", to_typed_json(link.attributes)}});
  }
  return to_text(
      json::object{{"trace_state", span.trace_state}, {"events", std::move(events)}, {"links", std::move(links)}});
}

void decode_extras(std::string_view stored, Span& span, Arena& arena) {
  if (stored.empty()) return;
  const json::value extras = parse_json(stored);
  std::vector<SpanEvent> events;
  for (const json::value& event : extras.at("events").as_array()) {
    events.push_back({from_unix_nanos(event.at("time").as_int64()), copy_text(event.at("name"), arena),
                      attributes_from_typed_json(event.at("attributes"), arena)});
  }
  std::vector<SpanLink> links;
  for (const json::value& link : extras.at("links").as_array()) {
    links.push_back({TraceId::from_hex(link.at("trace_id").as_string()).value(),
                     SpanId::from_hex(link.at("span_id").as_string()).value(), copy_text(link.at("trace_state"), arena),
                     link.at("flags").to_number<uint32_t>(), attributes_from_typed_json(link.at("attributes"), arena)});
  }
  span.trace_state = copy_text(extras.at("trace_state"), arena);
  span.events = arena.copy<SpanEvent>(events);
  span.links = arena.copy<SpanLink>(links);
}

}  // namespace spanfold::traces
