#include <algorithm>

#include "api/native/query.h"
#include "api/span_parameters.h"
#include "base/overloaded.h"
#include "model/buckets.h"
#include "query/traceql/parser.h"
#include "traces/metrics/metrics.h"

// What only TraceQL has: checking a query, and its metrics.
namespace spanfold::api {
namespace {

json::value label_value(const traceql::Value& value) {
  return std::visit(
      Overloaded{[](std::monostate) { return json::value(); }, [](bool flag) { return json::value(flag); },
                 [](int64_t integer) { return json::value(integer); }, [](double real) { return json::value(real); },
                 [&](const auto&) { return json::value(value.text()); }},
      value.held);
}

json::object series_row(const traces::MetricSeries& series) {
  json::object labels;
  for (const auto& [name, value] : series.labels) labels[name] = label_value(value);
  json::array exemplars;
  for (const auto& [trace_id, start, value] : series.exemplars) {
    exemplars.push_back(json::object{{"trace_id", trace_id.hex()}, {"time", format_time(start)}, {"value", value}});
  }
  return {{"labels", std::move(labels)},
          {"values", json::array(series.points.begin(), series.points.end())},
          {"exemplars", std::move(exemplars)}};
}

// Whether its points are seconds.
bool is_time(const traceql::Metric& metric) {
  return std::visit(Overloaded{[](const traceql::Aggregation& aggregation) {
                                 return aggregation.argument && aggregation.argument->is_duration() &&
                                        aggregation.function != traceql::Aggregation::Function::kHistogram;
                               },
                               [](const traceql::TopK& extremes) { return is_time(*extremes.metric); },
                               [](const traceql::Calculation& calculation) {
                                 return is_comparison(calculation.op) && is_time(calculation.sides[0]);
                               },
                               [](const auto&) { return false; }},
                    metric.node);
}

Reply get_traceql_metric(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const std::optional<std::string> text = parameters.text("traceql");
  if (!text) fail(Fault::kInvalid, "`traceql` is missing: give a query such as {{}} | rate()");
  const traceql::Query query = traceql::parse_metric(*text);
  const auto& metric = std::get<traceql::Metric>(query.root);
  Terms terms = parameters.terms(names_of(traces::span_keys()));
  std::erase_if(terms, [](const Term& term) { return term.key == "traceql" && term.op == Term::Operator::kEquals; });
  const traces::SpanQuery spans = traces::parse_span_query(parameters.window(), terms);
  const traces::Intervals intervals =
      traces::Intervals::covering(spans.window, Buckets(spans.window, parameters.duration("step")).step());

  store::Reader reader = begin_query(services, request);
  const traces::Metrics metrics = traces::compute_metric(reader, spans.filter, metric, intervals,
                                                         query.exemplars.value_or(traces::kUsualExemplars));
  json::array times;
  for (size_t i = 0; i < intervals.size(); ++i)
    times.emplace_back(format_time(align_down(intervals.at(i).from, intervals.step())));
  json::array series;
  std::ranges::transform(metrics, std::back_inserter(series), series_row);
  return query_reply({{"step_s", intervals.step() / std::chrono::seconds(1)},
                      {"times", std::move(times)},
                      {"unit", is_time(metric) ? json::value("seconds") : nullptr},
                      {"series", std::move(series)}},
                     reader, intervals.window());
}

Reply check_query(Request& request) {
  const std::string text = request.parameters.text("traceql").value_or("");
  request.parameters.finish();
  try {
    traceql::parse_query(text);
    return json_reply(json::object{{"mistake", nullptr}});
  } catch (const traceql::Mistake& mistake) {
    return json_reply(
        json::object{{"mistake", {{"message", mistake.what()}, {"line", mistake.line}, {"column", mistake.column}}}});
  }
}

}  // namespace

void add_traceql_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/traceql/check", TokenScope::kRead, check_query});
  routes.push_back(
      {"GET", "/api/v1/traceql/metrics", TokenScope::kRead, std::bind_front(get_traceql_metric, services)});
}

}  // namespace spanfold::api
