#include "traces/analysis/timeseries.h"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/layout/span_table.h"

namespace spanfold::traces {
namespace {

constexpr size_t kMostSeries = 10;

// The points of each value of a column key. Without a key, all spans have the value ''.
std::map<std::string, Points> plot(store::Reader& reader, const SpanQuery& query, const Buckets& buckets,
                                   std::optional<std::string_view> key) {
  const SpanFilter filter = SpanFilter::plan(reader, query);
  store::Needs needs{filter.needs().columns, /*durations=*/true};
  needs.columns.emplace(key.value_or("error"));
  store::Tiers tiers = span_tiers(needs);
  // A tier's bucket must lie within one of the chart's.
  std::erase_if(tiers, [&](const store::Rollup& tier) { return buckets.step() % tier.width != Duration::zero(); });

  const Sql value = key ? span_column({std::string(*key)}).as_text() : sql("''");
  const Sql passes = select_spans(reader, query.window, filter.condition(), tiers, [&](const SpanSource& source) {
    return sql(R"(
        SELECT {} AS value, intDiv({}, {}) AS slot, {} AS subtotal, {} AS errors, {} AS low, {} AS high, {} AS state
        FROM {} GROUP BY value, slot)",
               value, source.start, buckets.step(), source.count, source.errors, source.shortest, source.longest,
               source.sketch, source.from);
  });
  const Sql slots =
      sql("SELECT value, slot, sum(subtotal), sum(errors), min(low), max(high), {} FROM ({}) GROUP BY value, slot",
          merged_percentiles(sql("state")), passes);

  std::map<std::string, Points> plots;
  reader.select(slots, [&](const std::string& of, int64_t slot, uint64_t spans, uint64_t errors, Duration shortest,
                           Duration longest, const std::vector<double>& quantiles) {
    Points& points = plots.try_emplace(of, buckets.size()).first->second;
    points.at(buckets.index_of(slot)) = {spans, errors, Percentiles::from_sketch(quantiles, shortest, longest)};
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

  const ValueCounts largest = top_values(reader, query.window, SpanFilter::plan(reader, query), *group_by, kMostSeries);
  if (largest.empty()) return chart;
  query::Any values;
  for (const ValueCount& each : largest) values.parts.push_back(query::equals(std::string(*group_by), each.value));
  plots = plot(reader, {query.window, {query::All{{query.filter, {values}}}}}, buckets, group_by);
  for (const ValueCount& each : largest) chart.series.push_back({each.value, take_plot(plots, each.value, buckets)});
  return chart;
}

}  // namespace spanfold::traces
