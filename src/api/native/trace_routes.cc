// The lists of traces and of spans, and one trace.

#include <array>
#include <utility>

#include "api/native/query.h"
#include "api/native/span_json.h"
#include "api/span_parameters.h"
#include "base/json.h"
#include "base/text.h"
#include "logs/trace_logs.h"
#include "model/attribute_json.h"
#include "net/paging.h"
#include "query/traceql/parser.h"
#include "traces/graph/find.h"
#include "traces/graph/links.h"
#include "traces/graph/trace.h"
#include "traces/search/span_list.h"
#include "traces/search/trace_list.h"
#include "traces/traceql/search.h"

namespace spanfold::api {
namespace {

traces::Order order_in(Parameters& parameters) {
  return static_cast<traces::Order>(parameters.choice("sort", {"start", "duration", "span_duration"}));
}

json::object trace_row(const traces::ListedTrace& trace) {
  return {{"trace_id", trace.trace_id.hex()},          {"start", format_time(trace.start)},
          {"duration_ns", trace.duration.count()},     {"span_count", trace.span_count},
          {"error_count", trace.error_count},          {"service_count", trace.service_count},
          {"root_service", trace.root_service},        {"root_name", trace.root_name},
          {"root_status", name_of(trace.root_status)}, {"has_root", trace.has_root}};
}

json::array span_rows(const traces::SpanSet& set) {
  json::array rows;
  for (const traces::StoredSpan& span : set.spans()) {
    json::object row = span_json(span);
    row["trace_id"] = span.sent.trace_id.hex();
    rows.push_back(std::move(row));
  }
  return rows;
}

json::array warning_rows(const std::vector<traces::Warning>& warnings) {
  constexpr std::array<std::string_view, 5> kCodes{"missing_parent", "cycle", "duplicate_span_id", "truncated",
                                                   "clock_skew"};
  json::array rows;
  for (const auto& [code, span_id, message] : warnings) {
    rows.push_back(json::object{{"code", kCodes.at(std::to_underlying(code))},
                                {"span_id", span_id ? json::value(span_id.hex()) : nullptr},
                                {"message", message}});
  }
  return rows;
}

json::array linked_from(const traces::Backlinks& backlinks, SpanId span_id) {
  json::array rows;
  if (!backlinks.contains(span_id)) return rows;
  for (const auto& [trace, span] : backlinks.at(span_id))
    rows.push_back(json::object{{"trace_id", trace.hex()}, {"span_id", span.hex()}});
  return rows;
}

Reply get_traces(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Paging paging(parameters, default_window(parameters));
  const traces::SpanQuery query = span_query(parameters, paging.window());
  traces::PageRequest wanted{.order = order_in(parameters), .limit = paging.limit()};
  if (const auto after = paging.after<int64_t, TraceId>()) wanted.after = std::make_from_tuple<traces::Rank>(*after);

  store::Reader reader = begin_query(services, request);
  const traces::TracePage page = traces::list_traces(reader, query, wanted);
  json::array rows;
  for (const traces::ListedTrace& trace : page.traces) {
    json::object& row = rows.emplace_back(trace_row(trace)).as_object();
    if (wanted.order != traces::Order::kSpanDuration) continue;
    row["span_id"] = trace.span_id.hex();
    row["span_duration_ns"] = trace.span_duration.count();
  }
  json::object body{{"traces", std::move(rows)}, {"next_cursor", nullptr}};
  if (page.next) body["next_cursor"] = paging.cursor(page.next->nanos, page.next->trace_id);
  return query_reply(std::move(body), reader, query.window);
}

Reply get_spans(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Paging paging(parameters, default_window(parameters));
  const traces::SpanQuery query = span_query(parameters, paging.window());
  const traces::Order order = order_in(parameters);
  const auto after = paging.after<int64_t, TraceId, SpanId, uint32_t>().transform([](const auto& fields) {
    const auto& [nanos, trace_id, span_id, seen] = fields;
    return traces::SpanCursor{{nanos, trace_id}, span_id, seen};
  });

  store::Reader reader = begin_query(services, request);
  const traces::SpanPage page = traces::list_spans(reader, query, order, paging.limit(), after);
  json::object body{{"spans", span_rows(page.spans)}, {"next_cursor", nullptr}};
  if (const auto& next = page.next) {
    body["next_cursor"] = paging.cursor(next->rank.nanos, next->rank.trace_id, next->span_id, next->seen);
  }
  return query_reply(std::move(body), reader, query.window);
}

Reply get_trace(const Services& services, Request& request) {
  const TraceId id = trace_id_from(request.segments.at("id"));
  const auto detail = static_cast<Detail>(request.parameters.choice("detail", {"full", "outline"}));
  const auto search = request.parameters.text("traceql").transform(traceql::parse_search);
  store::Reader reader = begin_query(services, request);
  traces::Trace trace;
  traces::Backlinks backlinks;
  reader.in_parallel(
      [&](store::Reader& own) { trace = traces::load_trace(own, id); },
      [&](store::Reader& own) { backlinks = detail == Detail::kFull ? traces::find_backlinks(own, id) : backlinks; });
  const std::vector<traces::StoredSpan>& spans = trace.storage.spans();
  const std::vector<bool> selected = search ? traces::find_selected(reader, *search, spans) : std::vector<bool>();

  // Written a span at a time: as one document, a large trace would take several times the memory.
  JsonWriter out;
  out.begin_object().members({{"trace_id", id.hex()}}).key("spans").begin_array();
  for (const traces::TraceNode& node : trace.nodes) {
    json::object span = span_json(*node.span, detail);
    span["start_offset_ns"] = (node.span->sent.start - trace.start).count();
    span["parent_index"] = node.parent ? json::value(*node.parent) : nullptr;
    span["logical_clock"] = node.logical_clock;
    span["depth"] = node.depth;
    span["critical_ns"] = node.critical_time.count();
    span["share_ns"] = node.share.count();
    span["skew_ns"] = node.skew.count();
    if (detail == Detail::kFull) span["linked_from"] = linked_from(backlinks, node.span->sent.span_id);
    if (search) span["matched"] = selected[static_cast<size_t>(node.span - spans.data())];
    out.value(std::move(span));
  }
  out.end_array().members({{"warnings", warning_rows(trace.warnings)}, {"meta", meta_of(reader)}});
  return {.content_type = "application/json", .body = out.end_object().take()};
}

Reply get_span(const Services& services, Request& request) {
  const TraceId trace_id = trace_id_from(request.segments.at("id"));
  const std::string& text = request.segments.at("span_id");
  const std::optional<SpanId> span_id = SpanId::from_hex(text);
  if (!span_id) fail(Fault::kInvalid, "{} is no span id: give up to 16 hex digits", excerpt(text));
  store::Reader reader = begin_query(services, request);
  json::array rows = span_rows(traces::load_span(reader, trace_id, *span_id));
  const json::array linking = linked_from(traces::find_backlinks(reader, trace_id), *span_id);
  for (json::value& row : rows) row.as_object()["linked_from"] = linking;
  return query_reply({{"spans", std::move(rows)}}, reader);
}

Reply get_logs(const Services& services, Request& request) {
  const TraceId id = trace_id_from(request.segments.at("id"));
  const Paging paging(request.parameters, kAllTime);
  store::Reader reader = begin_query(services, request);
  Arena arena;
  const std::vector<logs::StoredLog> found =
      logs::list_logs(reader, id, paging.window(), paging.limit() + 1, paging.after<Timestamp, uint64_t>(), arena);
  json::array rows;
  for (const logs::StoredLog& log : std::span(found).first(std::min(found.size(), paging.limit()))) {
    rows.push_back(json::object{{"time", format_time(log.time)},
                                {"severity", log.severity},
                                {"body", log.body},
                                {"service", log.service},
                                {"span_id", log.span_id ? json::value(log.span_id.hex()) : nullptr},
                                {"attributes", to_plain_json(log.attributes)}});
  }
  json::object body{{"logs", std::move(rows)}, {"next_cursor", nullptr}};
  if (found.size() > paging.limit())
    body["next_cursor"] = paging.cursor(found[paging.limit() - 1].time, found[paging.limit() - 1].id);
  return query_reply(std::move(body), reader);
}

Reply find_in_trace(const Services& services, Request& request) {
  constexpr size_t kLongestWords = 1'000;
  const TraceId id = trace_id_from(request.segments.at("id"));
  const std::string words = request.parameters.text("q").value_or("");
  if (words.empty() || words.size() > kLongestWords)
    fail(Fault::kInvalid, "`q` takes some words, of up to {} bytes", kLongestWords);
  store::Reader reader = begin_query(services, request);
  const traces::Trace trace = traces::load_trace(reader, id);
  json::array ids;
  for (const SpanId span : traces::find_words(trace.storage.spans(), words)) ids.emplace_back(span.hex());
  return query_reply({{"span_ids", std::move(ids)}}, reader);
}

}  // namespace

void add_trace_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/traces", TokenScope::kRead, std::bind_front(get_traces, services)});
  routes.push_back({"GET", "/api/v1/traces/{id}", TokenScope::kRead, std::bind_front(get_trace, services)});
  routes.push_back(
      {"GET", "/api/v1/traces/{id}/spans/{span_id}", TokenScope::kRead, std::bind_front(get_span, services)});
  routes.push_back({"GET", "/api/v1/traces/{id}/find", TokenScope::kRead, std::bind_front(find_in_trace, services)});
  routes.push_back({"GET", "/api/v1/traces/{id}/logs", TokenScope::kRead, std::bind_front(get_logs, services)});
  routes.push_back({"GET", "/api/v1/spans", TokenScope::kRead, std::bind_front(get_spans, services)});
}

}  // namespace spanfold::api
