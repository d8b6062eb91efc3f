#include "api/native/error_json.h"
#include "api/native/query.h"
#include "base/json.h"
#include "base/text.h"
#include "errors/search/groups.h"
#include "errors/search/suggestions.h"
#include "errors/search/triage.h"
#include "net/paging.h"

namespace spanfold::api {
namespace {

using namespace std::chrono_literals;

errors::Fingerprint fingerprint_in(const Request& request) {
  const std::string& text = request.segments.at("fingerprint");
  const auto fingerprint = errors::Fingerprint::from_hex(text);
  if (!fingerprint) fail(Fault::kInvalid, "a fingerprint is 16 hex digits, not {}", excerpt(text));
  return *fingerprint;
}

Duration default_error_window(const Parameters& parameters) {
  return parameters.peek("trace_id") && !parameters.peek("from") && !parameters.peek("to") ? kAllTime : 1h;
}

query::Predicate error_filter(Parameters& parameters) {
  return parse_filters(parameters.terms(names_of(errors::error_keys())), errors::error_keys());
}

int64_t step_seconds(const Buckets& buckets) { return buckets.step() / 1s; }

Reply get_error_groups(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Paging paging(parameters, default_error_window(parameters), 20);
  errors::PageRequest wanted{
      .sort = static_cast<errors::Sort>(parameters.choice("sort", {"last_seen", "count", "users"})),
      .limit = paging.limit()};
  if (const auto after = paging.after<errors::Rank>()) wanted.after = std::get<0>(*after);
  const Buckets buckets(paging.window(), parameters.duration("step"));
  const query::Predicate filter = error_filter(parameters);

  store::Reader reader = begin_query(services, request);
  const errors::GroupPage page =
      list_groups(reader, errors::Search::plan(reader, paging.window(), filter), buckets, wanted);
  // As one tree, a long page's histograms would take several times the memory of their text.
  JsonWriter out;
  out.begin_object().key("groups").begin_array();
  for (const errors::Group& group : page.groups) out.value(group_json(group, buckets));
  out.end_array().members({{"total_groups", page.total},
                           {"step_s", step_seconds(buckets)},
                           {"next_cursor", page.next ? json::value(paging.cursor(*page.next)) : json::value()},
                           {"meta", meta_of(reader, paging.window())}});
  return {.content_type = "application/json", .body = out.end_object().take()};
}

// `change` runs once the parameters have proved right.
Reply error_group_reply(const Services& services, Request& request,
                        const std::function<void(errors::Fingerprint)>& change) {
  const errors::Fingerprint fingerprint = fingerprint_in(request);
  const Window window = request.parameters.window(default_error_window(request.parameters));
  const Buckets buckets(window, request.parameters.duration("step"));
  const query::Predicate filter = error_filter(request.parameters);

  store::Reader reader = begin_query(services, request);
  const errors::Search search = errors::Search::plan(reader, window, filter);
  if (change) change(fingerprint);
  json::object body = group_json(find_group(reader, search, buckets, fingerprint), buckets);
  body["step_s"] = step_seconds(buckets);
  return query_reply(std::move(body), reader, window);
}

Reply get_error_group(const Services& services, Request& request) { return error_group_reply(services, request, {}); }

errors::State state_in(std::string_view body) {
  const json::value change = parse_json(body);
  for (const errors::State state : {errors::State::kOpen, errors::State::kResolved, errors::State::kIgnored}) {
    if (change == json::object{{"state", errors::kStateNames[std::to_underlying(state)]}}) return state;
  }
  fail(Fault::kInvalid, R"(the body must be {{"state": STATE}}, with "open", "resolved" or "ignored")");
}

Reply patch_error_group(const Services& services, Request& request) {
  const errors::State state = state_in(request.body);
  return error_group_reply(services, request, [&](errors::Fingerprint fingerprint) {
    errors::set_state(services.store, request.tenant, fingerprint, state);
  });
}

Reply get_error_events(const Services& services, Request& request) {
  const errors::Fingerprint fingerprint = fingerprint_in(request);
  const Paging paging(request.parameters, default_error_window(request.parameters));
  const query::Predicate filter = error_filter(request.parameters);

  store::Reader reader = begin_query(services, request);
  Arena arena;
  std::vector<errors::StoredEvent> events =
      list_events(reader, errors::Search::plan(reader, paging.window(), filter), fingerprint, paging.limit() + 1, arena,
                  paging.after<Timestamp, uint64_t>());
  json::object body{{"events", json::array()}, {"next_cursor", nullptr}};
  if (events.size() > paging.limit()) {
    events.pop_back();
    body["next_cursor"] = paging.cursor(events.back().time, events.back().id);
  }
  for (const errors::StoredEvent& event : events) body["events"].as_array().push_back(event_json(event));
  return query_reply(std::move(body), reader, paging.window());
}

Reply get_error_suggestions(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Window window = parameters.window();
  const std::string key = parameters.text("key").value_or("");
  const std::string typed = parameters.text("prefix").value_or("");
  const auto limit = static_cast<size_t>(parameters.integer("limit", 1, 1000).value_or(20));
  store::Reader reader = begin_query(services, request);
  return query_reply({{"suggestions", counts_json(errors::suggest(reader, window, key, typed, limit))}}, reader,
                     window);
}

}  // namespace

void add_error_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, TokenScope scope,
                       Reply (*handler)(const Services&, Request&)) {
    routes.push_back({method, path, scope, Handler(std::bind_front(handler, services))});
  };
  add("GET", "/api/v1/errors", TokenScope::kRead, get_error_groups);
  add("GET", "/api/v1/errors/suggest", TokenScope::kRead, get_error_suggestions);
  add("GET", "/api/v1/errors/{fingerprint}", TokenScope::kRead, get_error_group);
  add("PATCH", "/api/v1/errors/{fingerprint}", TokenScope::kAdmin, patch_error_group);
  add("GET", "/api/v1/errors/{fingerprint}/events", TokenScope::kRead, get_error_events);
}

}  // namespace spanfold::api
