#include "traces/trace_summary.h"

#include <set>
#include <utility>

namespace spanfold::traces {
namespace {

using Places = std::set<std::pair<uint32_t, TraceId>>;

std::string spans_at(const Places& places, engine::Params& params) {
  return "(minute, trace_id) IN " + params.bind("Array(Tuple(UInt32, UInt128))", places);
}

}  // namespace

std::vector<Placement> locate(store::Reader& reader, std::span<const TraceId> ids) {
  std::vector<Placement> found;
  if (ids.empty()) return found;
  engine::Params params;
  params.set("ids", ids);
  const std::string sql = fmt::format(R"(
      SELECT trace_id, min(first_start), max(last_end) - min(first_start), groupUniqArray(minute)
      FROM {}
      WHERE tenant = {{tenant:String}} AND trace_id IN {{ids:Array(UInt128)}}
      GROUP BY trace_id)",
                                      summary_table(reader, params));
  reader.select(sql, params, [&](TraceId id, Timestamp start, Duration duration, std::vector<uint32_t> minutes) {
    found.push_back({id, start, duration, std::move(minutes)});
  });
  return found;
}

std::string spans_of(std::span<const Placement> traces, engine::Params& params) {
  Places places;
  for (const Placement& trace : traces) {
    for (const uint32_t minute : trace.minutes) places.emplace(minute, trace.trace_id);
  }
  return spans_at(places, params);
}

std::string spans_of(store::Reader& reader, std::span<const TraceId> ids, engine::Params& params) {
  engine::Params lookup;
  lookup.set("ids", ids);
  const std::string sql = fmt::format(
      "SELECT minute, trace_id FROM {} WHERE tenant = {{tenant:String}} AND trace_id IN {{ids:Array(UInt128)}} {}",
      summary_table(reader, lookup), reader.uses_rollups() ? kPointRead : "");
  Places places;
  reader.select(sql, lookup, [&](uint32_t minute, TraceId id) { places.emplace(minute, id); });
  return spans_at(places, params);
}

std::string summary_table(store::Reader& reader, engine::Params& params) {
  if (!reader.uses_rollups()) return "trace_summary_from_raw";
  const std::vector<store::Day> gaps = reader.use_rollup("trace_summary");
  if (gaps.empty()) return "trace_summary";
  return fmt::format(R"((
      SELECT * FROM trace_summary WHERE toUInt16(day) NOT IN {0}
      UNION ALL
      SELECT * FROM trace_summary_from_raw WHERE toUInt16(day) IN {0}))",
                     params.bind("Array(UInt16)", gaps));
}

}  // namespace spanfold::traces
