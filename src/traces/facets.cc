#include "traces/facets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "traces/span_tiers.h"

namespace spanfold::traces {
namespace {

// One pass counts every facet: a grouping set for each, and an empty one for the total. `weight` is the number of
// spans that a row stands for. Sums with the same condition are computed once.
std::string counting_pass(const SpanFilter& filter, std::string_view table, std::string_view weight) {
  std::vector<std::string> sums;
  std::vector<std::string> misses{"0"};
  for (size_t i = 0; i <= kFacetKeys.size(); ++i) {
    const auto own = kFacetKeys.subspan(i).first(i < kFacetKeys.size() ? 1 : 0);
    std::vector<std::string_view> others;
    std::ranges::copy_if(kFacetKeys, std::back_inserter(others),
                         [&](std::string_view key) { return own.empty() || key != own.front(); });
    sums.push_back(fmt::format("sumIf({}, {})", weight, filter.only(others)));
    if (!own.empty() && filter.has(own.front())) misses.push_back(fmt::format("(NOT {})", filter.only(own)));
  }
  return fmt::format(R"(
      SELECT indexOf([255, 383, 447, 479, 495, 503, 507, 509, 510, 511],
                     grouping(service, name, method, http_status, env, namespace, version, kind, error)) AS facet,
             [service, name, method, http_status, env, namespace, version, toString(kind), toString(error), 'total']
                 [facet] AS value,
             [{sums}][facet] AS spans
      FROM {table}
      WHERE $where AND {other_keys} AND {misses} <= 1
      GROUP BY GROUPING SETS (service, name, method, http_status, env, namespace, version, kind, error, ()))",
                     fmt::arg("sums", fmt::join(sums, ", ")), fmt::arg("table", table),
                     fmt::arg("other_keys", filter.except(kFacetKeys)), fmt::arg("misses", fmt::join(misses, " + ")));
}

void add_counts(store::Reader& reader, Window window, const SpanFilter& filter, size_t limit, Facets& facets) {
  engine::Params params = filter.params();
  const std::string passes =
      select_span_tiers(reader, window, counting_tiers(filter), params, counting_pass(filter, "$rollup", "span_count"),
                        counting_pass(filter, "spans", "toUInt64(1)"));
  const std::string sql = fmt::format(R"(
      SELECT facet - 1, value, sum(spans) AS count
      FROM ({})
      GROUP BY facet, value
      HAVING value != '' AND count > 0
      ORDER BY count DESC, value
      LIMIT {{limit:UInt64}} BY facet)",
                                      passes);
  reader.select(sql, params.set("limit", limit), [&](size_t facet, std::string value, uint64_t count) {
    if (facet < facets.counts.size()) return facets.counts[facet].push_back({std::move(value), count});
    facets.total = count;
  });
}

std::optional<Durations> measure_durations(store::Reader& reader, Window window, const SpanFilter& filter) {
  engine::Params params = filter.params();
  const std::string passes = select_span_tiers(reader, window, duration_tiers(filter), params,
                                               fmt::format(R"(
      SELECT min(shortest) AS low, max(longest) AS high, quantilesDDMergeState(0.01, 0.5, 0.95, 0.99)(sketch) AS state
      FROM $rollup WHERE $where AND {} HAVING count() > 0)",
                                                           filter.all()),
                                               fmt::format(R"(
      SELECT min(duration) AS low, max(duration) AS high, quantilesDDState(0.01, 0.5, 0.95, 0.99)(duration) AS state
      FROM spans WHERE $where AND {} HAVING count() > 0)",
                                                           filter.all()));
  const std::string sql = fmt::format(
      "SELECT min(low), max(high), quantilesDDMerge(0.01, 0.5, 0.95, 0.99)(state) FROM ({}) HAVING count() > 0",
      passes);
  std::optional<Durations> durations;
  reader.select(sql, params, [&](Duration shortest, Duration longest, const std::vector<double>& quantiles) {
    durations = {shortest, longest, Percentiles::from_sketch(quantiles, shortest, longest)};
  });
  return durations;
}

}  // namespace

Percentiles Percentiles::from_sketch(const std::vector<double>& quantiles, Duration shortest, Duration longest) {
  const auto estimate = [&](size_t i) {
    if (quantiles.at(i) >= static_cast<double>(longest.count())) return longest;
    return std::max(shortest, Duration(std::llround(quantiles[i])));
  };
  return {estimate(0), estimate(1), estimate(2)};
}

Facets count_facets(store::Reader& reader, const SpanQuery& query, size_t values_per_facet) {
  const SpanFilter filter(reader, query);
  Facets facets;
  reader.in_parallel([&](store::Reader& own) { add_counts(own, query.window, filter, values_per_facet, facets); },
                     [&](store::Reader& own) { facets.durations = measure_durations(own, query.window, filter); });
  return facets;
}

ValueCounts top_values(store::Reader& reader, Window window, const SpanFilter& filter, std::string_view key,
                       size_t limit) {
  engine::Params params = filter.params();
  const std::string text = text_expression(key, params);
  const std::string passes = select_span_tiers(
      reader, window, counting_tiers(filter), params,
      fmt::format("SELECT {} AS value, sum(span_count) AS spans FROM $rollup WHERE $where AND {} GROUP BY value", text,
                  filter.all()),
      fmt::format("SELECT {} AS value, count() AS spans FROM spans WHERE $where AND {} GROUP BY value", text,
                  filter.all()));
  const std::string sql = fmt::format(R"(
      SELECT value, sum(spans) AS count FROM ({})
      GROUP BY value HAVING value != '' ORDER BY count DESC, value LIMIT {{limit:UInt64}})",
                                      passes);
  ValueCounts values;
  reader.select(sql, params.set("limit", limit),
                [&](std::string value, uint64_t count) { values.push_back({std::move(value), count}); });
  return values;
}

}  // namespace spanfold::traces
