#include "errors/search/events.h"

#include "base/json.h"
#include "errors/search/history.h"
#include "ingest/attribute_columns.h"
#include "model/attribute_json.h"

namespace spanfold::errors {
namespace {

using Views = std::vector<std::string_view>;

}  // namespace

std::vector<StoredEvent> list_events(store::Reader& reader, const Search& search, Fingerprint group, size_t limit,
                                     Arena& arena, std::optional<EventKey> after) {
  const auto [time, id] = after.value_or(EventKey(kLatest, 0));
  const GroupView& view = search.view();
  group = view.group_of(group);
  const Sql wanted = sql("{0} AND time <= {1} AND (time < {1} OR id < {2})", view.members_of({&group, 1}), time, id);

  std::vector<StoredEvent> events;
  reader.select(
      sql(R"(
      SELECT time, id, source, type, message, stack, trace_id, span_id, user, url, browser, version,
             mapKeys(attributes), mapValues(attributes), attribute_types, resource, standing, caused_by, mapping
      FROM {}
      ORDER BY time DESC, id DESC
      LIMIT {})",
          search.from(reader, wanted), limit),
      [&](Timestamp at, uint64_t event_id, ErrorSource source, std::string type, std::string message, std::string stack,
          TraceId trace_id, SpanId span_id, std::string user, std::string url, std::string browser, std::string version,
          const Views& keys, const Views& values, std::string_view types, std::string_view resource, Standing standing,
          Fingerprint cause, std::string mapping) {
        events.push_back({at, event_id, source, std::move(type), std::move(message), std::move(stack), trace_id,
                          span_id, std::move(user), std::move(url), std::move(browser), std::move(version),
                          ingest::AttributeColumns::read(keys, values, types, arena),
                          attributes_from_typed_json(parse_json(resource), arena), standing, view.group_of(cause),
                          std::move(mapping)});
      });
  reader.use_raw();
  if (events.empty()) require_group(reader, view, group);
  return events;
}

}  // namespace spanfold::errors
