#include "base/text.h"
#include "errors/groups.h"
#include "errors/suggestions.h"
#include "errors/triage.h"
#include "formats/sentry.h"
#include "server/error_json.h"
#include "server/intake.h"
#include "server/paging.h"
#include "server/query.h"

namespace spanfold::server {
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

int64_t step_seconds(const Buckets& buckets) { return buckets.step() / 1s; }

Reply get_error_groups(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const Paging paging(parameters, default_error_window(parameters), 20);
  errors::PageRequest wanted{
      .sort = static_cast<errors::Sort>(parameters.choice("sort", {"last_seen", "count", "users"})),
      .limit = paging.limit()};
  if (const auto after = paging.after<errors::Rank>()) wanted.after = std::get<0>(*after);
  const Buckets buckets(paging.window(), parameters.duration("step"));
  const Terms terms = parameters.terms(errors::kFilterKeys);

  store::Reader reader = begin_query(services, request);
  const errors::GroupPage page = list_groups(reader, errors::Search(reader, paging.window(), terms), buckets, wanted);
  Reply reply = query_reply({{"total_groups", page.total},
                             {"step_s", step_seconds(buckets)},
                             {"next_cursor", page.next ? json::value(paging.cursor(*page.next)) : json::value()}},
                            reader, paging.window());
  // As one tree, a long page's histograms would take several times the memory of their text.
  std::string groups;
  for (const errors::Group& group : page.groups) {
    append_text(groups.append(groups.empty() ? "" : ","), group_json(group, buckets));
  }
  reply.body.insert(1, fmt::format(R"("groups":[{}],)", groups));
  return reply;
}

// `change` runs once the parameters have proved right.
Reply error_group_reply(const Services& services, Request& request,
                        const std::function<void(errors::Fingerprint)>& change) {
  const errors::Fingerprint fingerprint = fingerprint_in(request);
  const Window window = request.parameters.window(default_error_window(request.parameters));
  const Buckets buckets(window, request.parameters.duration("step"));
  const Terms terms = request.parameters.terms(errors::kFilterKeys);

  store::Reader reader = begin_query(services, request);
  const errors::Search search(reader, window, terms);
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
  const Terms terms = request.parameters.terms(errors::kFilterKeys);

  store::Reader reader = begin_query(services, request);
  std::vector<errors::StoredEvent> events =
      list_events(reader, errors::Search(reader, paging.window(), terms), fingerprint, paging.limit() + 1,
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

// The query is the SDK's own, and is left unread.
void post_sentry_envelope(const Services& services, Request& request, Respond respond) {
  const std::string& text = request.segments.at("project");
  const auto project = parse_number<uint64_t>(text);
  if (!project) fail(Fault::kNotFound, "a DSN ends with a number, as in http://KEY@HOST/1, not {}", excerpt(text));
  Intake intake(services, request.tenant);
  const std::string id = formats::decode_sentry_envelope(request.body, *project, intake, intake.tally());
  intake.submit(std::move(respond),
                [id](const Tally&) { return json_reply(id.empty() ? json::object() : json::object{{"id", id}}); });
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
  routes.push_back({"POST", "/api/{project}/envelope", TokenScope::kIngest,
                    DeferredHandler(std::bind_front(post_sentry_envelope, services))});
}

}  // namespace spanfold::server
