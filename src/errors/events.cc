#include "errors/events.h"

#include "errors/history.h"
#include "errors/triage.h"
#include "model/attribute_json.h"

namespace spanfold::errors {
namespace {

using Views = std::vector<std::string_view>;

json::object attributes_from_columns(const Views& keys, const Views& values, std::string_view types) {
  json::object object;
  for (size_t i = 0; i < keys.size(); ++i) {
    object[keys[i]] = to_plain_json(Value{static_cast<ValueType>(types.at(i)), values[i]});
  }
  return object;
}

}  // namespace

std::vector<StoredEvent> list_events(store::Reader& reader, const Search& search, Fingerprint group, size_t limit,
                                     std::optional<EventKey> after) {
  const auto [time, id] = after.value_or(EventKey(kLatest, 0));
  engine::Params params = search.params();
  params.set("group", group).set("time", time).set("id", id).set("limit", limit);
  std::vector<StoredEvent> events;
  Arena arena;
  reader.select(
      fmt::format(R"(
      SELECT time, id, source, type, message, stack, trace_id, span_id, user, url, browser, version,
             mapKeys(attributes), mapValues(attributes), attribute_types, resource
      FROM error_events
      WHERE {} AND fingerprint = {{group:UInt64}}
        AND time <= {{time:Int64}} AND (time < {{time:Int64}} OR id < {{id:UInt64}})
      ORDER BY time DESC, id DESC
      LIMIT {{limit:UInt64}})",
                  search.where()),
      params,
      [&](Timestamp at, uint64_t event_id, ErrorSource source, std::string type, std::string message, std::string stack,
          TraceId trace_id, SpanId span_id, std::string user, std::string url, std::string browser, std::string version,
          const Views& keys, const Views& values, std::string_view types, std::string_view resource) {
        events.push_back({at, event_id, source, std::move(type), std::move(message), std::move(stack), trace_id,
                          span_id, std::move(user), std::move(url), std::move(browser), std::move(version),
                          attributes_from_columns(keys, values, types),
                          to_plain_json(attributes_from_typed_json(parse_json(resource), arena))});
        arena.reset();
      });
  reader.use_raw();
  if (events.empty() && history_of(reader, {&group, 1}).empty()) fail_unknown_group(group);
  return events;
}

}  // namespace spanfold::errors
