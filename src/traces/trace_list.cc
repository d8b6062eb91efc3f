#include "traces/trace_list.h"

#include <map>
#include <utility>

namespace spanfold::traces {
namespace {

std::vector<ListedTrace> describe(store::Reader& reader, std::span<const Placement> traces) {
  std::vector<ListedTrace> rows;
  if (traces.empty()) return rows;
  std::map<TraceId, size_t> positions;
  for (const Placement& trace : traces) {
    positions[trace.trace_id] = rows.size();
    rows.push_back({trace.trace_id, trace.start, trace.duration});
  }

  engine::Params params;
  // The root's own fields settle ties, as they do in `precedes` (trace_tree.h).
  const std::string sql = fmt::format(R"(
      WITH min((NOT root, start, span_id, toString(service), toString(name), toInt8(status))) AS first
      SELECT trace_id, count(), countIf(error), uniqExact(service), first.4, first.5, first.6, NOT first.1
      FROM spans
      WHERE tenant = {{tenant:String}} AND {}
      GROUP BY trace_id)",
                                      spans_of(traces, params));
  reader.select(sql, params,
                [&](TraceId id, uint64_t spans, uint64_t errors, uint64_t services, std::string root_service,
                    std::string root_name, SpanStatus root_status, bool has_root) {
                  ListedTrace& row = rows[positions.at(id)];
                  row = {id,
                         row.start,
                         row.duration,
                         spans,
                         errors,
                         services,
                         std::move(root_service),
                         std::move(root_name),
                         root_status,
                         has_root};
                });
  // Retention or an erasure may have taken a trace since it was ranked.
  std::erase_if(rows, [](const ListedTrace& row) { return row.span_count == 0; });
  return rows;
}

}  // namespace

TracePage list_traces(store::Reader& reader, const SpanQuery& query, const PageRequest& page) {
  PageRequest with_one_more = page;
  ++with_one_more.limit;
  std::vector<Placement> ranked = rank_traces(reader, query, with_one_more);
  reader.use_raw();

  std::optional<Rank> next;
  if (ranked.size() > page.limit) {
    ranked.pop_back();
    next = rank_of(ranked.back(), page.order);
  }
  return {describe(reader, ranked), next};
}

}  // namespace spanfold::traces
