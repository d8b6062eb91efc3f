#include "traces/span_tiers.h"

#include <algorithm>
#include <utility>

#include "traces/tick.h"

namespace spanfold::traces {

std::vector<store::Tier> counting_tiers(const SpanFilter& filter) {
  if (!filter.has_only(kColumnKeys)) return {};
  return {kFacetsDaily, kFacetsHourly, kFacets5Min};
}

std::vector<store::Tier> duration_tiers(const SpanFilter& filter, std::string_view grouped_by) {
  if (filter.has_only(kLatencyKeys) && std::ranges::find(kLatencyKeys, grouped_by) != kLatencyKeys.end()) {
    return {kFacetsDaily, kLatencyHourly, kLatency5Min};
  }
  if (filter.has_only(kColumnKeys)) return {kFacetsDaily, kFacetsHourly};
  return {};
}

std::string spans_in(Window window, engine::Params& params) {
  // The ticks are for the primary key.
  return fmt::format("tick BETWEEN {} AND {} AND start >= {} AND start < {}",
                     params.bind("UInt32", tick_of(window.from)),
                     params.bind("UInt32", tick_of(std::max(window.from, window.to - Duration(1)))),
                     params.bind("Int64", window.from), params.bind("Int64", window.to));
}

std::string spans_in_buckets(std::span<const uint32_t> buckets, std::chrono::minutes width, engine::Params& params) {
  return fmt::format("intDiv(tick, {}) IN {}", width / kTickLength, params.bind("Array(UInt32)", buckets));
}

Window whole_buckets(Window window, Duration width) {
  return {align_down(window.from, width), align_down(window.to + width - Duration(1), width)};
}

std::string select_span_tiers(store::Reader& reader, Window window, store::Tiers tiers, engine::Params& params,
                              std::string rollup_sql, std::string raw_sql) {
  return store::select_tiers(reader, window, tiers, {std::move(rollup_sql), std::move(raw_sql), spans_in}, params);
}

}  // namespace spanfold::traces
