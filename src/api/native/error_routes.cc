#include <map>
#include <set>

#include "api/audit.h"
#include "api/json_body.h"
#include "api/native/error_json.h"
#include "api/native/query.h"
#include "api/span_parameters.h"
#include "base/json.h"
#include "base/text.h"
#include "errors/search/groups.h"
#include "errors/search/history.h"
#include "errors/search/ownership.h"
#include "errors/search/triage.h"
#include "errors/search/values.h"
#include "net/paging.h"
#include "store/store.h"
#include "traces/analysis/versions.h"
#include "traces/layout/pinned_spans.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::api {
namespace {

using namespace std::chrono_literals;

errors::Fingerprint fingerprint_in(const Request& request) {
  return fingerprint_from(request.segments.at("fingerprint"));
}

// Which events a request asks about.
struct Selection {
  explicit Selection(Parameters& parameters)
      : filter(parse_filters(parameters.terms(names_of(errors::error_keys())), errors::error_keys())),
        with_echoes(parameters.flag("echo")) {}

  errors::Search plan(store::Reader& reader, Window window) const {
    return errors::Search::plan(reader, window, filter, with_echoes);
  }

  query::Predicate filter;
  bool with_echoes;
};

int64_t step_seconds(const Buckets& buckets) { return buckets.step() / 1s; }

Reply get_error_groups(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Paging paging(parameters, default_window(parameters), 20);
  errors::PageRequest wanted{
      .sort = static_cast<errors::Sort>(parameters.choice("sort", {"last_seen", "count", "users", "first_seen"})),
      .limit = paging.limit()};
  if (const auto after = paging.after<errors::Rank>()) wanted.after = std::get<0>(*after);
  const Buckets buckets(paging.window(), parameters.duration("step"));
  const Selection selection(parameters);

  store::Reader reader = begin_query(services, request);
  const errors::GroupPage page = list_groups(reader, selection.plan(reader, paging.window()), buckets, wanted);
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
                        const std::function<void(store::Reader&, errors::Fingerprint)>& change) {
  constexpr size_t kMostFacets = 20;
  const errors::Fingerprint fingerprint = fingerprint_in(request);
  const Window window = request.parameters.window(default_window(request.parameters));
  const Buckets buckets(window, request.parameters.duration("step"));
  const Selection selection(request.parameters);
  std::map<std::string, query::Field> facets;
  for (const std::string& key : request.parameters.texts("facet"))
    facets.emplace(key, parse_field(key, errors::error_keys()));
  if (facets.size() > kMostFacets)
    fail(Fault::kInvalid, "facet is given {} times: give it at most {}", facets.size(), kMostFacets);
  const int64_t values = request.parameters.integer("facet_limit", 1, Paging::kLargestLimit).value_or(50);

  store::Reader reader = begin_query(services, request);
  if (change) change(reader, fingerprint);
  const errors::Search search = selection.plan(reader, window);
  const errors::Group group = find_group(reader, search, buckets, fingerprint);
  json::object body = group_json(group, buckets);
  body["step_s"] = step_seconds(buckets);
  for (const auto& [key, field] : facets) {
    if (!body.contains("facets")) body["facets"].emplace_object();
    body["facets"].as_object()[key] = counts_json(spread_of(reader, search, group.fingerprint, field, values));
  }
  return query_reply(std::move(body), reader, window);
}

Reply get_error_group(const Services& services, Request& request) { return error_group_reply(services, request, {}); }

errors::State state_in(const JsonBody& body) {
  for (const errors::State state : {errors::State::kOpen, errors::State::kResolved, errors::State::kIgnored}) {
    if (body.text("state") == errors::kStateNames[std::to_underlying(state)]) return state;
  }
  fail(Fault::kInvalid, R"(`state` must be "open", "resolved" or "ignored")");
}

// A field that is null or empty is cleared.
void change_ownership(const Services& services, const Request& request, const JsonBody& body, store::Reader& reader,
                      errors::Fingerprint group) {
  const errors::Ownership before = errors::ownership_of(reader, std::array{group})[group];
  const auto field = [&](std::string_view name, const std::string& old, size_t longest) {
    return body.has(name) ? std::string(trim(body.text(name, longest).value_or(""))) : old;
  };
  const errors::Ownership after{field("assignee", before.assignee, 320), field("note", before.note, 10'000),
                                field("link", before.link, 2'000)};
  if (!after.link.empty() && !after.link.starts_with("https://") && !after.link.starts_with("http://"))
    fail(Fault::kInvalid, "`link` must begin with https:// or http://");
  if (after == before) return;
  set_ownership(services.store, request.tenant, group, after);
  if (after.assignee != before.assignee) audit(services, request, "error.assign", group.hex(), after.assignee);
  if (after.note != before.note) audit(services, request, "error.note", group.hex());
  if (after.link != before.link) audit(services, request, "error.link", group.hex());
}

Reply patch_error_group(const Services& services, Request& request) {
  constexpr auto kActions = std::to_array<const char*>({"error.reopen", "error.resolve", "error.ignore"});
  const JsonBody body(request.body, {"state", "assignee", "note", "link"});
  const bool is_of_owner = body.has("assignee") || body.has("note") || body.has("link");
  const std::optional<errors::State> state =
      is_of_owner && !body.has("state") ? std::nullopt : std::optional(state_in(body));
  return error_group_reply(services, request, [&](store::Reader& reader, errors::Fingerprint fingerprint) {
    const errors::GroupView view(reader);
    const errors::Fingerprint group = view.group_of(fingerprint);
    require_group(reader, view, group);
    change_ownership(services, request, body, reader, group);
    if (!state) return;
    set_state(services.store, request.tenant, group, *state,
              std::bind_front(traces::first_spans_by_version, std::ref(reader)));
    audit(services, request, kActions.at(std::to_underlying(*state)), group.hex());
  });
}

Reply merge_error_group(const Services& services, Request& request) {
  const errors::Fingerprint into = fingerprint_from(JsonBody(request.body, {"into"}).required_text("into"));
  return error_group_reply(services, request, [&](store::Reader&, errors::Fingerprint fingerprint) {
    errors::merge_groups(services.store, request.tenant, fingerprint, into);
    audit(services, request, "error.merge", into.hex(), fingerprint.hex());
  });
}

Reply unmerge_error_group(const Services& services, Request& request) {
  return error_group_reply(services, request, [&](store::Reader&, errors::Fingerprint fingerprint) {
    errors::undo_merge(services.store, request.tenant, fingerprint);
    audit(services, request, "error.unmerge", fingerprint.hex());
  });
}

// An SDK names a trace whether or not it sends one, and a trace may have expired.
std::set<TraceId> stored_traces_of(store::Reader& reader, const std::vector<errors::StoredEvent>& events) {
  std::vector<TraceId> named;
  for (const errors::StoredEvent& event : events) {
    if (event.trace_id) named.push_back(event.trace_id);
  }
  std::set<TraceId> stored;
  for (const traces::PinnedTrace& trace : traces::pinned_among(reader, named)) stored.insert(trace.trace_id);
  for (const traces::Placement& trace : traces::locate(reader, named)) stored.insert(trace.trace_id);
  return stored;
}

Reply get_error_events(const Services& services, Request& request) {
  const errors::Fingerprint fingerprint = fingerprint_in(request);
  const Paging paging(request.parameters, default_window(request.parameters));
  const Selection selection(request.parameters);

  store::Reader reader = begin_query(services, request);
  Arena arena;
  std::vector<errors::StoredEvent> events = list_events(reader, selection.plan(reader, paging.window()), fingerprint,
                                                        paging.limit() + 1, arena, paging.after<Timestamp, uint64_t>());
  json::object body{{"events", json::array()}, {"next_cursor", nullptr}};
  if (events.size() > paging.limit()) {
    events.pop_back();
    body["next_cursor"] = paging.cursor(events.back().time, events.back().id);
  }
  const std::set<TraceId> stored = stored_traces_of(reader, events);
  for (const errors::StoredEvent& event : events) {
    json::object& row = body["events"].as_array().emplace_back(event_json(event)).as_object();
    row["has_trace"] = stored.contains(event.trace_id);
    row["trace_expired"] = event.trace_id && !stored.contains(event.trace_id) &&
                           store::is_expired(store::day_of(event.time), services.store.retention(), now());
  }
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
  add("PATCH", "/api/v1/errors/{fingerprint}", TokenScope::kMember, patch_error_group);
  add("POST", "/api/v1/errors/{fingerprint}/merge", TokenScope::kMember, merge_error_group);
  add("DELETE", "/api/v1/errors/{fingerprint}/merge", TokenScope::kMember, unmerge_error_group);
  add("GET", "/api/v1/errors/{fingerprint}/events", TokenScope::kRead, get_error_events);
}

}  // namespace spanfold::api
