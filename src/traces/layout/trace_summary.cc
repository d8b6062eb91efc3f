#include "traces/layout/trace_summary.h"

#include <algorithm>
#include <set>
#include <utility>

#include "store/rollups/part_filters.h"
#include "store/tables.h"
#include "traces/layout/span_table.h"

namespace spanfold::traces {
namespace {

// Some columns of the summary, from its `view` and from what stands in for that. Only the first takes `shortcut`.
Sql from_covered(store::Reader& reader, const auto& view, SqlLiteral columns, const Sql& condition,
                 const Sql& shortcut = sql("true")) {
  if (!reader.uses_rollups()) return reader.from(store::kTraceSummaryFromRaw, condition);
  const std::vector<store::Day> gaps = reader.use_rollup(store::kTraceSummary);
  if (gaps.empty()) return reader.from(view, all_of({condition, shortcut}));
  return sql("(SELECT {0} FROM {1} UNION ALL SELECT {0} FROM {2}) WHERE {3}", sql(columns),
             reader.from(view, sql("toUInt16(day) NOT IN {}", gaps)),
             reader.from(store::kTraceSummaryFromRaw, sql("toUInt16(day) IN {}", gaps)), condition);
}

Sql outside(const std::vector<std::string>& parts) {
  return parts.empty() ? sql("true") : sql("part NOT IN {}", parts);
}

}  // namespace

std::vector<TraceId> traces_with(store::Reader& reader, const Sql& matches) {
  std::vector<TraceId> ids;
  reader.select_streaming(sql("SELECT DISTINCT trace_id FROM {}", from_spans(reader, matches)),
                          [&](TraceId id) { ids.push_back(id); });
  return ids;
}

std::vector<Placement> locate(store::Reader& reader, std::span<const TraceId> ids) {
  if (ids.empty()) return {};
  const Sql rows = from_covered(reader, store::kTraceTicks, "trace_id, tick", sql("trace_id IN {}", ids),
                                outside(reader.part_filters().parts_without(ids)));
  const Sql settings = reader.uses_rollups() && ids.size() == 1 ? sql(kPointRead) : Sql();
  std::set<std::pair<TraceId, Tick>> places;
  reader.select(sql("SELECT trace_id, tick FROM {} {}", rows, settings),
                [&](TraceId id, Tick tick) { places.emplace(id, tick); });

  std::vector<Placement> traces;
  for (const auto& [id, tick] : places) {
    if (traces.empty() || traces.back().trace_id != id) traces.push_back({id});
    traces.back().ticks.push_back(tick);
  }
  return traces;
}

Sql spans_of(std::span<const Placement> traces) {
  std::vector<TraceId> ids;
  std::vector<std::pair<Tick, TraceId>> places;
  for (const auto& [id, ticks] : traces) {
    ids.push_back(id);
    for (const Tick tick : ticks) places.emplace_back(tick, id);
  }
  if (places.empty()) return sql("false");
  if (places.size() == 1) return sql("tick = {} AND trace_id = {}", places.front().first, ids.front());

  // Traces that run for days have any number of places.
  if (places.size() <= kMostListedValues) return sql("(tick, trace_id) IN {}", places);
  const auto [first, last] = std::ranges::minmax(places);
  return sql("tick BETWEEN {} AND {} AND trace_id IN {}", first.first, last.first, ids);
}

// It takes a pass over the summary, but for the parts that hold so few of the traces that these can be looked up.
Sql ticks_of_traces(store::Reader& reader, std::span<const TraceId> ids, const Sql& matches) {
  constexpr size_t kFewOfPart = 100;
  const store::PartFilters::Candidates far = reader.part_filters().find_candidates(ids, kFewOfPart);
  std::set<Tick> ticks;
  for (const Placement& trace : locate(reader, far.ids)) ticks.insert(trace.ticks.begin(), trace.ticks.end());
  const Sql rows =
      from_covered(reader, store::kTraceTicks, "trace_id, tick",
                   sql("trace_id IN (SELECT trace_id FROM {})", from_spans(reader, matches)), outside(far.parts));
  reader.select(sql("SELECT DISTINCT tick FROM {} SETTINGS distributed_product_mode = 'local'", rows),
                [&](Tick tick) { ticks.insert(tick); });
  return ticks.size() <= kMostListedValues ? sql("tick IN {}", ticks)
                                           : sql("tick BETWEEN {} AND {}", *ticks.begin(), *ticks.rbegin());
}

Sql in_traces_lasting(store::Reader& reader, Window window, Duration floor) {
  return sql(R"(trace_id IN (
      SELECT trace_id FROM {} GROUP BY tenant, trace_id
      HAVING max(last_end) - min(first_start) >= {} AND max(tick BETWEEN {} AND {})
      SETTINGS optimize_aggregation_in_order = {}))",
             from_summary(reader, sql("true")), floor, tick_of(window.from), tick_of(window.to),
             Sql::number(reader.uses_rollups() ? 1 : 0));
}

Sql from_summary(store::Reader& reader, const Sql& condition) {
  return from_covered(reader, store::kTraceSummary, "tenant, trace_id, tick, first_start, last_end", condition);
}

}  // namespace spanfold::traces
