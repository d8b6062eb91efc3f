#include "traces/search/listed_trace.h"

#include <utility>

#include "traces/layout/span_table.h"

namespace spanfold::traces {

std::vector<ListedTrace> describe_traces(store::Reader& reader, std::span<const Placement> traces,
                                         const Sql& condition) {
  std::vector<ListedTrace> rows;
  if (traces.empty()) return rows;
  // The root's own fields settle ties, as they do in `precedes` (trace_tree.h).
  const Sql figures = sql(R"(
      WITH min((NOT root, start, span_id, toString(service), toString(name), toInt8(status))) AS first,
           maxIf((duration, span_id), {1}) AS longest
      SELECT trace_id, min(start), max(start + duration), count(), countIf(error), uniqExact(service),
             first.4, first.5, first.6, NOT first.1, groupUniqArray(tick), longest.2, longest.1
      FROM {0}
      GROUP BY trace_id
      HAVING max({1}))",
                          from_spans(reader, spans_of(traces)), condition);
  reader.select(figures, [&](TraceId id, Timestamp start, Timestamp end, uint64_t spans, uint64_t errors,
                             uint64_t services, std::string root_service, std::string root_name, SpanStatus root_status,
                             bool has_root, std::vector<Tick> ticks, SpanId span_id, Duration span_duration) {
    rows.push_back({id, start, end - start, spans, errors, services, std::move(root_service), std::move(root_name),
                    root_status, has_root, std::move(ticks), span_id, span_duration});
  });
  return rows;
}

}  // namespace spanfold::traces
