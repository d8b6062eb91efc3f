#include "traces/trace_summary.h"

#include <algorithm>
#include <set>
#include <utility>

namespace spanfold::traces {
namespace {

// Some columns of the summary, from its `view` and from what stands in for that.
std::string covered(store::Reader& reader, std::string_view view, std::string_view columns, engine::Params& params) {
  if (!reader.uses_rollups()) return "trace_summary_from_raw";
  const std::vector<store::Day> gaps = reader.use_rollup("trace_summary");
  if (gaps.empty()) return std::string(view);
  return fmt::format(R"((
      SELECT {0} FROM {1} WHERE toUInt16(day) NOT IN {2}
      UNION ALL
      SELECT {0} FROM trace_summary_from_raw WHERE toUInt16(day) IN {2}))",
                     columns, view, params.bind("Array(UInt16)", gaps));
}

}  // namespace

std::vector<Placement> locate(store::Reader& reader, std::span<const TraceId> ids) {
  if (ids.empty()) return {};
  engine::Params params;
  params.set("ids", ids);
  const std::string sql = fmt::format(
      "SELECT trace_id, tick FROM {} WHERE tenant = {{tenant:String}} AND trace_id IN {{ids:Array(UInt128)}} {}",
      covered(reader, "trace_ticks", "tenant, trace_id, tick", params),
      reader.uses_rollups() && ids.size() == 1 ? kPointRead : "");
  std::set<std::pair<TraceId, Tick>> places;
  reader.select(sql, params, [&](TraceId id, Tick tick) { places.emplace(id, tick); });

  std::vector<Placement> traces;
  for (const auto& [id, tick] : places) {
    if (traces.empty() || traces.back().trace_id != id) traces.push_back({id});
    traces.back().ticks.push_back(tick);
  }
  return traces;
}

std::string spans_of(std::span<const Placement> traces, engine::Params& params) {
  std::vector<TraceId> ids;
  std::vector<std::pair<Tick, TraceId>> places;
  for (const auto& [id, ticks] : traces) {
    ids.push_back(id);
    for (const Tick tick : ticks) places.emplace_back(tick, id);
  }
  if (places.size() == 1) {
    return fmt::format("tick = {} AND trace_id = {}", params.bind("UInt32", places.front().first),
                       params.bind("UInt128", ids.front()));
  }
  // The places travel in the statement's text, and traces that run for days have any number of them.
  constexpr size_t kMostPlaces = 20'000;
  if (places.size() <= kMostPlaces) {
    return "(tick, trace_id) IN " + params.bind("Array(Tuple(UInt32, UInt128))", places);
  }
  const auto [first, last] = std::ranges::minmax(places);
  return fmt::format("tick BETWEEN {} AND {} AND trace_id IN {}", params.bind("UInt32", first.first),
                     params.bind("UInt32", last.first), params.bind("Array(UInt128)", ids));
}

std::string summary_table(store::Reader& reader, engine::Params& params) {
  return covered(reader, "trace_summary", "tenant, trace_id, tick, first_start, last_end", params);
}

}  // namespace spanfold::traces
