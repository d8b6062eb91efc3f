#pragma once

#include <array>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "store/tiers.h"
#include "traces/span_filter.h"

// Which of the span table's rollups can answer what.
namespace spanfold::traces {

inline constexpr store::Tier kResourceTier{"resources_daily", std::chrono::days(1)};
inline constexpr store::Tier kFacetsDaily{"facets_daily", std::chrono::days(1)};
inline constexpr store::Tier kFacetsHourly{"facets_hourly", std::chrono::hours(1)};
inline constexpr store::Tier kFacets5Min{"facets_5min", std::chrono::minutes(5)};
inline constexpr store::Tier kLatencyHourly{"latency_hourly", std::chrono::hours(1)};
inline constexpr store::Tier kLatency5Min{"latency_5min", std::chrono::minutes(5)};

// The keys of the latency tiers. The facet tiers have all of kColumnKeys.
inline constexpr std::array<std::string_view, 4> kLatencyKeys{"service", "env", "error", "root"};

// The tiers with `span_count` for any column key. None when the filter needs raw rows.
std::vector<store::Tier> counting_tiers(const SpanFilter& filter);
// The tiers that also have `shortest`, `longest` and `sketch`, for the filter's keys and `grouped_by`.
std::vector<store::Tier> duration_tiers(const SpanFilter& filter, std::string_view grouped_by = "error");

// The condition for the spans that start in a window.
std::string spans_in(Window window, engine::Params& params);
// The same for some buckets, which are counted from the epoch.
std::string spans_in_buckets(std::span<const uint32_t> buckets, std::chrono::minutes width, engine::Params& params);
// The smallest window of whole buckets around `window`.
Window whole_buckets(Window window, Duration width);

// store::select_tiers for the span table.
std::string select_span_tiers(store::Reader& reader, Window window, store::Tiers tiers, engine::Params& params,
                              std::string rollup_sql, std::string raw_sql);

}  // namespace spanfold::traces
