#include "api/native/span_json.h"

#include "base/json.h"
#include "model/attribute_json.h"

namespace spanfold::api {
namespace {

void add_details(json::object& object, const traces::StoredSpan& span) {
  const Scope& scope = span.origin->scope;
  object["attributes"] = to_plain_json(span.sent.attributes);
  object["resource"] = to_plain_json(span.origin->resource);
  object["scope"] =
      json::object{{"name", scope.name}, {"version", scope.version}, {"attributes", to_plain_json(scope.attributes)}};
  object["trace_state"] = span.sent.trace_state;
  object["flags"] = span.sent.flags;

  json::array& events = object["events"].emplace_array();
  for (const SpanEvent& event : span.sent.events) {
    events.push_back(json::object{
        {"time", format_time(event.time)}, {"name", event.name}, {"attributes", to_plain_json(event.attributes)}});
  }
  json::array& links = object["links"].emplace_array();
  for (const SpanLink& link : span.sent.links) {
    links.push_back(json::object{{"trace_id", link.trace_id.hex()},
                                 {"span_id", link.span_id.hex()},
                                 {"trace_state", link.trace_state},
                                 {"attributes", to_plain_json(link.attributes)}});
  }
}

}  // namespace

json::object span_json(const traces::StoredSpan& span, Detail detail) {
  const Span& sent = span.sent;
  json::object object{{"span_id", sent.span_id.hex()},
                      {"parent_span_id", nullptr},
                      {"name", span.name},
                      {"sent_name", sent.name},
                      {"service", span.service},
                      {"kind", name_of(sent.kind)},
                      {"start", format_time(sent.start)},
                      {"duration_ns", sent.duration().count()},
                      {"status", name_of(sent.status)},
                      {"status_message", sent.status_message},
                      {"error", span.error},
                      {"event_count", sent.events.size()}};
  if (sent.parent_span_id) object["parent_span_id"] = sent.parent_span_id.hex();
  if (detail == Detail::kFull) add_details(object, span);
  return object;
}

}  // namespace spanfold::api
