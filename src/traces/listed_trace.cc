#include "traces/listed_trace.h"

#include <utility>

namespace spanfold::traces {

std::vector<ListedTrace> describe_traces(store::Reader& reader, std::span<const Placement> traces,
                                         std::string_view condition, engine::Params params) {
  std::vector<ListedTrace> rows;
  if (traces.empty()) return rows;
  // The root's own fields settle ties, as they do in `precedes` (trace_tree.h).
  const std::string sql = fmt::format(R"(
      WITH min((NOT root, start, span_id, toString(service), toString(name), toInt8(status))) AS first
      SELECT trace_id, min(start), max(start + duration), count(), countIf(error), uniqExact(service),
             first.4, first.5, first.6, NOT first.1, groupUniqArray(tick)
      FROM spans
      WHERE tenant = {{tenant:String}} AND {}
      GROUP BY trace_id
      HAVING max({}))",
                                      spans_of(traces, params), condition);
  reader.select(sql, std::move(params),
                [&](TraceId id, Timestamp start, Timestamp end, uint64_t spans, uint64_t errors, uint64_t services,
                    std::string root_service, std::string root_name, SpanStatus root_status, bool has_root,
                    std::vector<Tick> ticks) {
                  rows.push_back({id, start, end - start, spans, errors, services, std::move(root_service),
                                  std::move(root_name), root_status, has_root, std::move(ticks)});
                });
  return rows;
}

}  // namespace spanfold::traces
