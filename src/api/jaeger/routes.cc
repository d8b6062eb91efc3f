#include "api/routes.h"

#include <algorithm>
#include <map>

#include "api/jaeger/trace_json.h"
#include "api/span_parameters.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/otlp/writer.h"
#include "store/catalog.h"
#include "traces/analysis/facets.h"
#include "traces/graph/trace.h"
#include "traces/layout/pinned_spans.h"
#include "traces/layout/trace_summary.h"
#include "traces/map/service_map.h"
#include "traces/search/trace_list.h"

// Jaeger's query API. Its clients send parameters that Jaeger itself ignores, so here an unknown one is no fault.
namespace spanfold::api {
namespace {

constexpr size_t kMostJaegerNames = 10'000;
constexpr int64_t kLatestMicros = unix_nanos(kLatest) / 1000;

using JaegerQuery = json::object (*)(store::Reader&, Request&);

json::object jaeger_envelope(json::value data, json::value errors = nullptr) {
  const size_t total = data.is_array() ? data.get_array().size() : 0;
  return {{"data", std::move(data)}, {"total", total}, {"limit", 0}, {"offset", 0}, {"errors", std::move(errors)}};
}

Reply jaeger_failure(const Request&, const Error& error) {
  const unsigned status = net::http_status(error.fault());
  json::array errors;
  errors.push_back(json::object{{"code", status}, {"msg", repair_utf8(error.what())}});
  return json_reply(jaeger_envelope(nullptr, std::move(errors)), status);
}

// Every stored value of a key, sorted.
json::array values_of(store::Reader& reader, std::string_view key, const Terms& terms) {
  const traces::SpanQuery query = traces::parse_span_query({}, terms);
  auto counts = traces::top_values(reader, query.window, traces::SpanFilter::plan(reader, query), {std::string(key)},
                                   kMostJaegerNames);
  std::ranges::sort(counts, {}, &traces::ValueCount::value);
  json::array names;
  for (const auto& entry : counts) names.emplace_back(entry.value);
  return names;
}

json::array operations_by_kind(store::Reader& reader, Parameters& parameters, std::string_view kind_parameter) {
  const auto service = parameters.text("service");
  if (!service) fail(Fault::kInvalid, "service is missing: name the service whose operations you want");
  const auto only_kind = parameters.text(kind_parameter);
  json::array operations;
  for (const std::string_view kind : kKindNames) {
    if (only_kind && *only_kind != kind) continue;
    const Terms terms{{.key = "service", .value = *service}, {.key = "kind", .value = std::string(kind)}};
    for (const json::value& name : values_of(reader, "name", terms)) {
      operations.push_back(json::object{{"name", name}, {"spanKind", kind}});
    }
  }
  return operations;
}

// Grafana doesn't escape the slash in a name such as `shop/cart`.
json::object jaeger_operations(store::Reader& reader, Request& request) {
  const auto prefix = request.segments.find("prefix");
  const std::string service =
      (prefix == request.segments.end() ? "" : prefix->second + "/") + request.segments.at("service");
  return jaeger_envelope(values_of(reader, "name", {{.key = "service", .value = service}}));
}

Term term_for_tag(std::string_view key, std::string_view value) {
  if (key == "error" && (value == "true" || value == "false")) return {.key = "error", .value = std::string(value)};
  if (key == "span.kind") return {.key = "kind", .value = std::string(value)};
  if (key == "otel.status_code") return {.key = "status", .value = to_lower(value)};
  return {.key = "attr." + std::string(key), .value = std::string(value)};
}

Terms search_terms(Parameters& parameters) {
  Terms terms;
  for (const auto& [name, key] : {std::pair("service", "service"),
                                  {"operation", "name"},
                                  {"minDuration", "min_duration"},
                                  {"maxDuration", "max_duration"}}) {
    if (const auto value = parameters.text(name)) terms.push_back({.key = key, .value = *value});
  }
  for (const std::string& tag : parameters.texts("tag")) {
    const size_t colon = tag.find(':');
    if (colon == std::string::npos) fail(Fault::kInvalid, "tag is {}: give key:value", excerpt(tag));
    terms.push_back(term_for_tag(tag.substr(0, colon), tag.substr(colon + 1)));
  }
  const json::value tags = parse_json(parameters.text("tags").value_or("{}"));
  if (!tags.is_object()) fail(Fault::kInvalid, R"(tags must be a JSON object, such as {{"error":"true"}})");
  for (const auto& [key, value] : tags.get_object()) {
    terms.push_back(term_for_tag(key, value.is_string() ? std::string(value.get_string()) : to_text(value)));
  }
  if (terms.size() > kMostTerms) fail(Fault::kInvalid, "a search takes at most {} tags", kMostTerms);
  return terms;
}

// To Jaeger an event's attributes are the fields of a log, and so is its name.
query::Predicate also_in_events(const query::Test& test) {
  if (!test.field.is_attribute) return {test};
  query::Test of_event = test;
  of_event.field.place = query::Field::Place::kEvent;
  return {query::Any{{{test}, {of_event}}}};
}

// Jaeger's windows are in microseconds, and include their end.
Window search_window(Parameters& parameters) {
  const auto time = [&](std::string_view name) {
    return parameters.integer(name, 0, kLatestMicros - 1).transform([](int64_t micros) {
      return from_unix_nanos(micros * 1000);
    });
  };
  const Timestamp end = time("end").value_or(now());
  return {time("start").value_or(std::max(kEarliest, end - std::chrono::days(2))), end + std::chrono::microseconds(1)};
}

traces::SpanSet load_spans(store::Reader& reader, const std::vector<traces::Placement>& places) {
  traces::SpanSet set;
  if (!places.empty()) set.load(reader, traces::spans_of(places), sql("LIMIT {}", traces::kMostSpansInATrace + 1));
  return set;
}

json::array traces_in_order(traces::SpanSet set, std::span<const TraceId> ids) {
  if (set.spans().size() > traces::kMostSpansInATrace) {
    fail(Fault::kTooCostly, "the answer would hold over {} spans: lower the limit", traces::kMostSpansInATrace);
  }
  std::ranges::sort(set.spans(), traces::precedes);
  std::map<TraceId, std::vector<traces::StoredSpan>> by_trace;
  for (const traces::StoredSpan& span : set.spans()) by_trace[span.sent.trace_id].push_back(span);
  json::array found;
  for (const TraceId id : ids) {
    if (const auto trace = by_trace.extract(id)) found.emplace_back(to_jaeger_json(trace.mapped()));
  }
  return found;
}

json::array named_traces(store::Reader& reader, std::span<const TraceId> ids) {
  traces::note_unconverted(reader, {});
  traces::SpanSet set = load_spans(reader, traces::locate(reader, ids));
  traces::add_pinned_spans(reader, sql("trace_id IN {}", ids), set);
  return traces_in_order(std::move(set), ids);
}

json::object jaeger_search(store::Reader& reader, Request& request) {
  std::vector<TraceId> ids;
  for (const std::string& text : request.parameters.texts("traceID")) ids.push_back(trace_id_from(text));
  if (!ids.empty()) return jaeger_envelope(named_traces(reader, ids));
  const int64_t limit = request.parameters.integer("limit", 0, 10'000).value_or(0);
  traces::SpanQuery query =
      traces::parse_span_query(search_window(request.parameters), search_terms(request.parameters));
  query.filter = replace_tests(query.filter, also_in_events);
  const traces::PageRequest page{.limit = static_cast<size_t>(limit == 0 ? 100 : limit)};
  std::vector<traces::Placement> places;
  for (const auto& row : traces::list_traces(reader, query, page).traces) {
    ids.push_back(row.trace_id);
    places.push_back({row.trace_id, row.ticks});
  }
  return jaeger_envelope(traces_in_order(load_spans(reader, places), ids));
}

// Any `start` and `end` are only hints, which the trace summary makes needless. Grafana's are in the wrong unit.
json::object jaeger_trace(store::Reader& reader, Request& request) {
  const std::array ids{trace_id_from(request.segments.at("id"))};
  json::array found = named_traces(reader, ids);
  if (found.empty() && !reader.unconverted_days().empty())
    fail(Fault::kUnavailable, "older days are still being converted");
  if (found.empty()) fail(Fault::kNotFound, "trace not found");
  return jaeger_envelope(std::move(found));
}

json::object jaeger_v3_trace(store::Reader& reader, Request& request) {
  const traces::Trace trace = traces::load_trace(reader, trace_id_from(request.segments.at("id")));
  if (std::ranges::count(trace.warnings, traces::Warning::Code::kTruncated, &traces::Warning::code) > 0)
    fail(Fault::kTooCostly, "the trace has over {} spans: export it", traces::kMostSpansInATrace);
  formats::OtlpJsonWriter writer;
  for (const traces::TraceNode& node : trace.nodes) {
    writer.set_origin(*node.span->origin);
    writer.add(node.span->sent);
  }
  return json::object{{"result", parse_json(writer.take())}};
}

// Unlike a search, this counts in milliseconds.
json::object jaeger_dependencies(store::Reader& reader, Request& request) {
  using std::chrono::milliseconds;
  const auto millis = [&](std::string_view name) {
    return request.parameters.integer(name, 0, kLatestMicros / 1000 - 1);
  };
  const auto given_end = millis("endTs");
  const Timestamp end = given_end ? Timestamp(milliseconds(*given_end)) : now();
  const Timestamp start = std::max(kEarliest, end - milliseconds(millis("lookback").value_or(86'400'000)));
  std::map<std::pair<std::string, std::string>, uint64_t> counts;
  for (const auto& [edge, traffic] : traces::map_services(reader, {start, end + milliseconds(1)})) {
    if (edge.kind != traces::Edge::Kind::kDatabase) counts[{edge.from, edge.to}] += traffic.nanos.count();
  }
  json::array links;
  for (const auto& [ends, count] : counts)
    links.push_back(json::object{{"parent", ends.first}, {"child", ends.second}, {"callCount", count}});
  return jaeger_envelope(std::move(links));
}

}  // namespace

void add_jaeger_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view path, JaegerQuery query) {
    const Handler handler = [&store = services.store, query](Request& request) {
      store::Reader reader(store, request.tenant, {.cancel = request.cancel});
      json::object answer = query(reader, request);
      if (const std::vector<store::Day> days = reader.meta().unconverted_days; !days.empty()) {
        const std::string message =
            fmt::format("the days up to {} are still being converted, and are missing", store::format_day(days.back()));
        answer["errors"].emplace_array().push_back(json::object{{"code", 503}, {"msg", message}});
      }
      return json_reply(answer);
    };
    routes.push_back({"GET", path, TokenScope::kRead, handler, jaeger_failure});
  };
  add("/jaeger/api/services",
      [](store::Reader& reader, Request&) { return jaeger_envelope(values_of(reader, "service", {})); });
  add("/jaeger/api/services/{service}/operations", jaeger_operations);
  add("/jaeger/api/services/{prefix}/{service}/operations", jaeger_operations);
  add("/jaeger/api/operations", [](store::Reader& reader, Request& request) {
    return jaeger_envelope(operations_by_kind(reader, request.parameters, "spanKind"));
  });
  add("/jaeger/api/traces", jaeger_search);
  add("/jaeger/api/traces/{id}", jaeger_trace);
  add("/jaeger/api/dependencies", jaeger_dependencies);
  add("/jaeger/api/v3/services",
      [](store::Reader& reader, Request&) { return json::object{{"services", values_of(reader, "service", {})}}; });
  add("/jaeger/api/v3/operations", [](store::Reader& reader, Request& request) {
    return json::object{{"operations", operations_by_kind(reader, request.parameters, "span_kind")}};
  });
  add("/jaeger/api/v3/traces/{id}", jaeger_v3_trace);
}

}  // namespace spanfold::api
