#include "traces/analysis/facets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "traces/layout/labels.h"
#include "traces/layout/span_table.h"

namespace spanfold::traces {
namespace {

std::set<query::Field> facet_fields() {
  std::set<query::Field> fields;
  for (const std::string_view key : kFacetKeys) fields.insert({std::string(key)});
  return fields;
}

// One pass counts every facet: a grouping set for each, and an empty one for the total. Sums with the same condition
// are computed once. `grouping` sets a bit for each key that a set leaves out, and the numbers are those masks.
Sql counting_pass(const SpanFilter& filter, const Sql& counts_by_labels) {
  static_assert(kFacetKeys.size() == 9);
  std::vector<Sql> sums;
  for (size_t own = 0; own <= kFacetKeys.size(); ++own) {
    std::vector<Sql> others;
    for (size_t i = 0; i < kFacetKeys.size(); ++i) {
      if (const SpanFilter terms = filter.on({std::string(kFacetKeys[i])}); i != own && !terms.empty())
        others.push_back(terms.condition());
    }
    sums.push_back(sql("sumIf(labelled, {})", all_of(others)));
  }
  return sql(R"(
      SELECT indexOf([255, 383, 447, 479, 495, 503, 507, 509, 510, 511],
                     grouping(service, name, method, http_status, env, namespace, version, kind, error)) AS facet,
             [service, name, method, http_status, env, namespace, version, kind, error, 'total'][facet] AS value,
             [{}][facet] AS subtotal
      FROM (SELECT {}, labelled FROM ({}))
      GROUP BY GROUPING SETS (service, name, method, http_status, env, namespace, version, kind, error, ()))",
             join(sums, ", "), unpacked_labels(), counts_by_labels);
}

// A span counts for some facet if it fails the terms of one facet at most.
SpanExpression counts_somewhere(const SpanFilter& filter) {
  const std::set<query::Field> fields = facet_fields();
  std::vector misses{sql("0")};
  for (const query::Field& field : fields) {
    const SpanFilter terms = filter.on(field);
    if (!terms.empty()) misses.push_back(sql("(NOT {})", terms.condition()));
  }
  const SpanExpression few_misses =
      SpanExpression::of_columns(sql("{} <= 1", join(misses, " + ")), {kFacetKeys.begin(), kFacetKeys.end()});
  return SpanExpression::all_of({filter.except(fields).expression(), few_misses});
}

void add_counts(store::Reader& reader, Window window, const SpanFilter& filter, size_t limit, Facets& facets) {
  const Sql passes = select_spans(reader, {window, counts_somewhere(filter)}, [](const SpanSource& source) {
    return sql("SELECT labels, {} AS labelled FROM {} GROUP BY labels", source.count, source.from);
  });
  const Sql counts = sql(R"(
      SELECT facet - 1, value, subtotal FROM ({})
      WHERE value != '' AND subtotal > 0
      ORDER BY subtotal DESC, value
      LIMIT {} BY facet)",
                         counting_pass(filter, passes), limit);
  reader.select(counts, [&](size_t facet, std::string value, uint64_t count) {
    if (facet < facets.counts.size()) return facets.counts[facet].push_back({std::move(value), count});
    facets.total = count;
  });
}

void add_durations(store::Reader& reader, Window window, const SpanFilter& filter, Facets& facets) {
  const Sql passes = select_spans(
      reader, {.window = window, .filter = filter.expression(), .durations = true}, [](const SpanSource& source) {
        return sql("SELECT {} AS low, {} AS high, {} AS state, {} AS weights FROM {} HAVING count() > 0",
                   source.shortest, source.longest, source.sketch, source.weight, source.from);
      });
  reader.select(sql("SELECT min(low), max(high), {}, sum(weights) FROM ({}) HAVING count() > 0",
                    merged_percentiles(sql("state"), sql("high")), passes),
                [&](Duration shortest, Duration longest, const std::vector<double>& quantiles, uint64_t weight) {
                  facets.estimated = estimate(weight);
                  facets.durations = {shortest, longest, Percentiles::from_sketch(quantiles, shortest, longest)};
                });
}

}  // namespace

Percentiles Percentiles::from_sketch(const std::vector<double>& quantiles, Duration shortest, Duration longest) {
  const auto estimate = [&](size_t i) {
    if (quantiles.at(i) >= static_cast<double>(longest.count())) return longest;
    return std::max(shortest, Duration(std::llround(quantiles[i])));
  };
  return {estimate(0), estimate(1), estimate(2)};
}

Facets count_facets(store::Reader& reader, const SpanQuery& query, size_t values_per_facet,
                    const std::vector<query::Field>& further) {
  std::set<query::Field> counted = facet_fields();
  counted.insert(further.begin(), further.end());
  const SpanFilter filter = SpanFilter::plan(reader, query, further, counted);
  Facets facets;
  reader.in_parallel([&](store::Reader& own) { add_counts(own, query.window, filter, values_per_facet, facets); },
                     [&](store::Reader& own) { add_durations(own, query.window, filter, facets); });
  for (const query::Field& field : further) {
    facets.further.push_back(top_values(reader, query.window, filter.except({field}), field, values_per_facet));
  }
  return facets;
}

ValueCounts top_values(store::Reader& reader, Window window, const SpanFilter& filter, const query::Field& field,
                       size_t limit) {
  const Sql passes =
      select_spans(reader, {window, filter.expression(), {filter.text(field)}}, [](const SpanSource& source) {
        return sql("SELECT ifNull({}, '') AS value, {} AS subtotal FROM {} GROUP BY value", source.values[0],
                   source.count, source.from);
      });
  ValueCounts values;
  reader.select(sql(R"(
      SELECT value, sum(subtotal) AS count FROM ({})
      GROUP BY value HAVING value != '' ORDER BY count DESC, value LIMIT {})",
                    passes, limit),
                [&](std::string value, uint64_t count) { values.push_back({std::move(value), count}); });
  return values;
}

}  // namespace spanfold::traces
