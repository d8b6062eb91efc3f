#include "traces/metrics/metrics.h"

#include <algorithm>
#include <map>

#include "base/overloaded.h"
#include "query/traceql/operators.h"
#include "traces/metrics/aggregation.h"
#include "traces/metrics/contrast.h"

namespace spanfold::traces {
namespace {

using traceql::Operator;

// A series without points goes, and so does an exemplar without one.
Metrics without_gaps(Metrics metrics, const Intervals& intervals) {
  std::erase_if(metrics, [](const MetricSeries& series) {
    return std::ranges::all_of(series.points, [](double point) { return std::isnan(point); });
  });
  for (MetricSeries& series : metrics) {
    std::erase_if(series.exemplars, [&](const Exemplar& exemplar) {
      return std::isnan(series.points[intervals.index_of(exemplar.start)]);
    });
  }
  return metrics;
}

// In each interval by itself. Of equal points, those of the earlier series stay.
Metrics keep_extremes(Metrics metrics, const traceql::TopK& extremes, size_t intervals) {
  for (size_t i = 0; i < intervals; ++i) {
    std::vector<double*> points;
    for (MetricSeries& series : metrics) {
      if (!std::isnan(series.points[i])) points.push_back(&series.points[i]);
    }
    std::ranges::stable_sort(points, {}, [&](const double* point) { return extremes.are_highest ? -*point : *point; });
    for (size_t rank = extremes.count; rank < points.size(); ++rank) *points[rank] = NAN;
  }
  return metrics;
}

Labels identity_of(const MetricSeries& series) {
  Labels labels = series.labels;
  std::erase_if(labels, [](const auto& label) { return label.first == kNameLabel; });
  std::ranges::sort(labels, {}, &Labels::value_type::first);
  return labels;
}

// Series meet by their labels, and one without any meets all. A comparison keeps the points that pass.
Metrics calculate(Operator op, const Metrics& left, const Metrics& right) {
  const traceql::BinaryOperator apply(op);
  const auto point_of = [&](double first, double second) -> double {
    const traceql::Value result = apply({first}, {second});
    if (is_comparison(op)) return result.is_true() ? first : NAN;
    return std::isfinite(*result.as<double>()) ? *result.as<double>() : NAN;
  };
  const bool left_meets_all =
      left.size() == 1 && identity_of(left.front()).empty() && right.size() + right.front().labels.size() > 1;
  std::map<Labels, const MetricSeries*> partners;
  for (const MetricSeries& series : left_meets_all ? left : right) partners[identity_of(series)] = &series;

  Metrics results;
  for (const MetricSeries& series : left_meets_all ? right : left) {
    const auto partner = partners.find(partners.contains({}) ? Labels() : identity_of(series));
    if (partner == partners.end()) continue;
    MetricSeries& result = results.emplace_back(series);
    for (size_t i = 0; i < result.points.size(); ++i) {
      const double other = partner->second->points[i];
      result.points[i] = left_meets_all ? point_of(other, series.points[i]) : point_of(series.points[i], other);
    }
    if (!is_comparison(op)) result.exemplars.clear();  // They are on another scale.
  }
  return results;
}

}  // namespace

Metrics compute_metric(store::Reader& reader, const query::Predicate& filter, const traceql::Metric& metric,
                       const Intervals& intervals, size_t exemplars) {
  reader.check_time();
  const auto compute = [&](const traceql::Metric& inner) {
    return compute_metric(reader, filter, inner, intervals, exemplars);
  };
  return without_gaps(
      std::visit(
          Overloaded{
              [&](double constant) { return Metrics{{.points = std::vector(intervals.size(), constant)}}; },
              [&](const traceql::Aggregation& aggregation) {
                return aggregate_spans(reader, filter, aggregation, intervals, exemplars);
              },
              [&](const traceql::Contrast& contrast) { return contrast_spans(reader, filter, contrast, intervals); },
              [&](const traceql::TopK& extremes) {
                return keep_extremes(compute(*extremes.metric), extremes, intervals.size());
              },
              [&](const traceql::Calculation& calculation) {
                const Metrics right = compute(calculation.sides[1]);
                return right.empty() ? right : calculate(calculation.op, compute(calculation.sides[0]), right);
              }},
          metric.node),
      intervals);
}

}  // namespace spanfold::traces
