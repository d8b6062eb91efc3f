#include "traces/timeseries.h"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/span_tiers.h"

namespace spanfold::traces {
namespace {

constexpr size_t kMostSeries = 10;

// The points of each value of a column key. Without a key, all spans have the value ''.
std::map<std::string, Points> plot(store::Reader& reader, const SpanQuery& query, const Buckets& buckets,
                                   std::optional<std::string_view> key) {
  const SpanFilter filter(reader, query);
  std::vector<store::Tier> tiers = key ? duration_tiers(filter, *key) : duration_tiers(filter);
  // A tier's bucket must lie within one of the chart's.
  std::erase_if(tiers, [&](const store::Tier& tier) { return buckets.step() % tier.width != Duration::zero(); });

  engine::Params params = filter.params();
  params.set("step", buckets.step());
  const std::string value = key ? text_expression(*key, params) : "''";
  const std::string rollup_pass = fmt::format(R"(
      SELECT {} AS value, intDiv(bucket * 60000000000, {{step:Int64}}) AS slot,
             sum(span_count) AS spans, sumIf(span_count, error) AS errors, min(shortest) AS low, max(longest) AS high,
             quantilesDDMergeState(0.01, 0.5, 0.95, 0.99)(sketch) AS state
      FROM $rollup WHERE $where AND {} GROUP BY value, slot)",
                                              value, filter.all());
  const std::string raw_pass = fmt::format(R"(
      SELECT {} AS value, intDiv(start, {{step:Int64}}) AS slot,
             count() AS spans, countIf(error) AS errors, min(duration) AS low, max(duration) AS high,
             quantilesDDState(0.01, 0.5, 0.95, 0.99)(duration) AS state
      FROM spans WHERE $where AND {} GROUP BY value, slot)",
                                           value, filter.all());
  const std::string sql = fmt::format(R"(
      SELECT value, slot, sum(spans), sum(errors), min(low), max(high), quantilesDDMerge(0.01, 0.5, 0.95, 0.99)(state)
      FROM ({}) GROUP BY value, slot)",
                                      select_span_tiers(reader, query.window, tiers, params, rollup_pass, raw_pass));

  std::map<std::string, Points> plots;
  reader.select(sql, params,
                [&](const std::string& of, int64_t slot, uint64_t spans, uint64_t errors, Duration shortest,
                    Duration longest, const std::vector<double>& quantiles) {
                  Points& points = plots.try_emplace(of, buckets.size()).first->second;
                  points.at(buckets.index_of(slot)) = {spans, errors,
                                                       Percentiles::from_sketch(quantiles, shortest, longest)};
                });
  return plots;
}

Points take_plot(std::map<std::string, Points>& plots, const std::string& value, const Buckets& buckets) {
  return std::move(plots.try_emplace(value, buckets.size()).first->second);
}

}  // namespace

Timeseries chart_spans(store::Reader& reader, const SpanQuery& query, const Buckets& buckets,
                       std::optional<std::string_view> group_by) {
  std::map<std::string, Points> plots = plot(reader, query, buckets, std::nullopt);
  Timeseries chart{take_plot(plots, "", buckets)};
  if (!group_by) return chart;

  const ValueCounts largest = top_values(reader, query.window, SpanFilter(reader, query), *group_by, kMostSeries);
  if (largest.empty()) return chart;
  // These values pass the terms on their key, and so can take their place.
  SpanQuery narrowed = query;
  std::erase_if(narrowed.terms, [&](const Term& term) { return term.key == *group_by; });
  for (const ValueCount& each : largest) narrowed.terms.push_back({.key = std::string(*group_by), .value = each.value});
  plots = plot(reader, narrowed, buckets, group_by);
  for (const ValueCount& each : largest) chart.series.push_back({each.value, take_plot(plots, each.value, buckets)});
  return chart;
}

}  // namespace spanfold::traces
