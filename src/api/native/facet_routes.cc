// Figures over many spans: facets, the chart, suggestions and the extent of the data.

#include <utility>

#include <fmt/ranges.h>

#include "api/native/query.h"
#include "api/span_parameters.h"
#include "base/json.h"
#include "base/text.h"
#include "net/paging.h"
#include "traces/analysis/timeseries.h"
#include "traces/search/discovery.h"

namespace spanfold::api {
namespace {

json::array value_rows(const traces::ValueCounts& counts) {
  json::array rows;
  for (const auto& [value, count] : counts) rows.push_back(json::object{{"value", value}, {"count", count}});
  return rows;
}

void add_percentiles(json::object& object, const std::optional<traces::Percentiles>& percentiles) {
  object["p50_ns"] = percentiles ? json::value(percentiles->p50.count()) : nullptr;
  object["p95_ns"] = percentiles ? json::value(percentiles->p95.count()) : nullptr;
  object["p99_ns"] = percentiles ? json::value(percentiles->p99.count()) : nullptr;
}

json::array point_rows(const traces::Points& points, const Buckets& buckets) {
  json::array rows;
  for (size_t i = 0; i < points.size(); ++i) {
    json::object row{{"time", format_time(buckets.start(i))}, {"count", points[i].count}, {"errors", points[i].errors}};
    add_percentiles(row, points[i].percentiles);
    rows.push_back(std::move(row));
  }
  return rows;
}

Reply get_facets(const Services& services, Request& request) {
  const traces::SpanQuery query = span_query(request.parameters);
  const int64_t limit = request.parameters.integer("facet_limit", 1, Paging::kLargestLimit).value_or(50);
  store::Reader reader = begin_query(services, request);
  const traces::Facets facets = traces::count_facets(reader, query, limit);

  json::object counts;
  for (size_t i = 0; i < traces::kFacetKeys.size(); ++i) counts[traces::kFacetKeys[i]] = value_rows(facets.counts[i]);
  json::object body{{"total", facets.total}, {"facets", std::move(counts)}, {"duration", nullptr}};
  if (const auto& durations = facets.durations) {
    json::object duration{{"min_ns", durations->shortest.count()}, {"max_ns", durations->longest.count()}};
    add_percentiles(duration, durations->percentiles);
    body["duration"] = std::move(duration);
  }
  return query_reply(std::move(body), reader, query.window);
}

Reply get_timeseries(const Services& services, Request& request) {
  const traces::SpanQuery query = span_query(request.parameters);
  const Buckets buckets(query.window, request.parameters.duration("step"));
  const std::optional<std::string> key = request.parameters.text("group_by");
  if (key && !traces::is_column_key(*key)) {
    fail(Fault::kInvalid, "group_by must be one of {}, not {}", fmt::join(traces::kColumnKeys, ", "), excerpt(*key));
  }
  store::Reader reader = begin_query(services, request);
  const traces::Timeseries chart = traces::chart_spans(reader, query, buckets, key);

  json::object body{{"step_s", buckets.step() / std::chrono::seconds(1)},
                    {"points", point_rows(chart.points, buckets)}};
  if (key) {
    json::array& series = body["series"].emplace_array();
    for (const auto& [value, points] : chart.series) {
      series.push_back(json::object{{"value", value}, {"points", point_rows(points, buckets)}});
    }
  }
  return query_reply(std::move(body), reader, query.window);
}

Reply get_suggestions(const Services& services, Request& request) {
  const Window window = request.parameters.window();
  const std::optional<std::string> key = request.parameters.text("key");
  const std::string typed = request.parameters.text("prefix").value_or("");
  const int64_t limit = request.parameters.integer("limit", 1, 1000).value_or(20);
  store::Reader reader = begin_query(services, request);
  const traces::ValueCounts counts = key ? traces::suggest_values(reader, window, *key, typed, limit)
                                         : traces::suggest_keys(reader, window, typed, limit);
  return query_reply({{"suggestions", value_rows(counts)}}, reader, window);
}

Reply get_extent(const Services& services, Request& request) {
  store::Reader reader = begin_query(services, request);
  const std::optional<traces::Extent> extent = traces::find_extent(reader);
  if (!extent) return query_reply({{"first", nullptr}, {"last", nullptr}}, reader);
  return query_reply({{"first", format_time(extent->first)}, {"last", format_time(extent->last)}}, reader);
}

}  // namespace

void add_facet_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/facets", TokenScope::kRead, std::bind_front(get_facets, services)});
  routes.push_back({"GET", "/api/v1/timeseries", TokenScope::kRead, std::bind_front(get_timeseries, services)});
  routes.push_back({"GET", "/api/v1/suggest", TokenScope::kRead, std::bind_front(get_suggestions, services)});
  routes.push_back({"GET", "/api/v1/extent", TokenScope::kRead, std::bind_front(get_extent, services)});
}

}  // namespace spanfold::api
