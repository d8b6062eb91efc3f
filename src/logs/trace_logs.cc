#include "logs/trace_logs.h"

#include "ingest/attribute_columns.h"
#include "store/tables.h"

namespace spanfold::logs {

std::vector<StoredLog> list_logs(store::Reader& reader, TraceId trace_id, Window window, size_t limit,
                                 std::optional<std::tuple<Timestamp, uint64_t>> after, Arena& arena) {
  using Texts = std::vector<std::string_view>;
  const Sql is_later = after ? sql("(time, id) > ({}, {})", std::get<0>(*after), std::get<1>(*after)) : sql("true");
  const Sql wanted =
      sql("trace_id = {} AND time >= {} AND time < {} AND {}", trace_id, window.from, window.to, is_later);
  const Sql columns =
      sql("time, id, span_id, severity, body, service, mapKeys(attributes), mapValues(attributes), attribute_types");
  const Sql page =
      sql("SELECT * FROM (SELECT {0} FROM {1} UNION ALL SELECT {0} FROM {2}) ORDER BY time, id LIMIT 1 BY time, id "
          "LIMIT {3}",
          columns, reader.from(store::kLogs, wanted), reader.from(store::kPinnedLogs, wanted), limit);
  std::vector<StoredLog> logs;
  reader.select(page, [&](Timestamp time, uint64_t id, SpanId span_id, std::string severity, std::string body,
                          std::string service, const Texts& keys, const Texts& values, std::string_view types) {
    logs.push_back({time, id, span_id, std::move(severity), std::move(body), std::move(service),
                    ingest::AttributeColumns::read(keys, values, types, arena)});
  });
  return logs;
}

}  // namespace spanfold::logs
