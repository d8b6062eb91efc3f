#include <algorithm>
#include <functional>

#include "activity/layout/tables.h"
#include "api/native/activity_json.h"
#include "api/native/query.h"
#include "base/json.h"
#include "base/text.h"
#include "net/paging.h"

namespace spanfold::api {
namespace {

constexpr std::chrono::days kActivityWindow(90);

using Answer = std::function<json::object(activity::View&)>;

// The two ends of every activity query. Call it once the route's own parameters are read.
Reply answer_activity(const Services& services, Request& request, const std::optional<Window>& window,
                      const Answer& answer) {
  std::optional<std::string> viewer = request.parameters.text("viewer");
  // A token's own viewer can be narrowed to nobody, but never changed.
  if (request.viewer && viewer != "anonymous") viewer = request.viewer;
  store::Reader reader = begin_query(services, request);
  activity::View view(reader, viewer);
  if (view.viewer() && view.viewer()->name().empty() && !request.viewer)
    fail(Fault::kNotFound, "`viewer` is {}, and there is no such user", excerpt(*viewer));
  json::object body = answer(view);
  json::object meta = meta_of(reader, window);
  meta["synced_at"] = time_or_null(view.state().synced_at());
  if (view.viewer()) meta["viewer"] = view.viewer()->name().empty() ? *viewer : view.viewer()->name();
  body["meta"] = std::move(meta);
  return json_reply(std::move(body));
}

activity::Subject read_subject(Parameters& parameters) {
  return {parameters.text("group"), parameters.text("project")};
}

activity::Tiers read_tiers(Parameters& parameters) {
  activity::Tiers tiers;
  for (const std::string& names : parameters.texts("tier")) {
    for (const std::string_view name : split(names, ',')) {
      const auto tier = activity::code_named(activity::tiers(), name);
      if (!tier) {
        fail(Fault::kInvalid, "`tier` is {}: give production, staging, testing, development or other", excerpt(name));
      }
      tiers.push_back(*tier);
    }
  }
  return tiers.empty() ? activity::Tiers{activity::kProduction} : tiers;
}

activity::Zone read_zone(Parameters& parameters) { return activity::Zone(parameters.text("tz").value_or("UTC")); }

// For the routes that count back from `to`. They take a whole window, so that one set of parameters serves all.
Timestamp read_end(Parameters& parameters) { return parameters.window().to; }

template <typename Item>
activity::Page<Item> page_for(const Paging& paging) {
  return {paging.window(), paging.limit(), paging.after<Timestamp, int64_t>()};
}

template <typename Item>
json::object page_body(std::string_view name, activity::Page<Item>& page, const Paging& paging) {
  json::object body;
  body[name] = items_json(page.items());
  const auto next = page.next();
  body["next_cursor"] = next ? json::value(paging.cursor(std::get<0>(*next), std::get<1>(*next))) : json::value();
  return body;
}

Reply get_contributions(const Services& services, Request& request) {
  const activity::Subject subject = read_subject(request.parameters);
  const Window window = request.parameters.window(kActivityWindow);
  return answer_activity(services, request, window, [&](activity::View& view) {
    json::object body;
    body["users"] = items_json(activity::contributions(view, subject, window));
    return body;
  });
}

Reply get_calendar(const Services& services, Request& request) {
  const auto user = request.parameters.text("user");
  if (!user) fail(Fault::kInvalid, "`user` is missing: give an id or a username");
  const activity::Zone zone = read_zone(request.parameters);
  const Timestamp to = read_end(request.parameters);
  return answer_activity(services, request, std::nullopt, [&](activity::View& view) {
    return json::object{{"days", items_json(activity::calendar(view, view.resolve_user(*user), zone, to))}};
  });
}

Reply get_feed(const Services& services, Request& request) {
  constexpr size_t kMostFollowed = 300;
  const std::vector<std::string> names = request.parameters.texts("user");
  if (names.empty() || names.size() > kMostFollowed) {
    fail(Fault::kInvalid, "`user` is given {} times: give from 1 to {} ids or usernames", names.size(), kMostFollowed);
  }
  const Paging paging(request.parameters, kAllTime);
  return answer_activity(services, request, paging.window(), [&](activity::View& view) {
    std::vector<int64_t> users;
    users.reserve(names.size());
    for (const std::string& name : names) users.push_back(view.resolve_user(name));
    auto page = page_for<activity::Event>(paging);
    activity::feed(view, users, page);
    return page_body("events", page, paging);
  });
}

Reply get_dora(const Services& services, Request& request) {
  const activity::Subject subject = read_subject(request.parameters);
  const activity::Tiers tiers = read_tiers(request.parameters);
  const auto interval =
      static_cast<activity::Interval>(request.parameters.choice("interval", {"day", "week", "month", "all"}));
  const activity::Zone zone = read_zone(request.parameters);
  const Window window = request.parameters.window(kActivityWindow);
  return answer_activity(services, request, window, [&](activity::View& view) {
    const activity::Scope scope = view.resolve(subject, activity::Access::kReporter);
    return json::object{
        {"points", items_json(activity::dora(view, scope, tiers, activity::Periods::over(window, interval, zone)))}};
  });
}

Reply get_deployments(const Services& services, Request& request) {
  const activity::Subject subject = read_subject(request.parameters);
  const activity::Tiers tiers = read_tiers(request.parameters);
  const std::vector<std::string> named = request.parameters.texts("service");
  const Paging paging(request.parameters, kActivityWindow);
  return answer_activity(services, request, paging.window(), [&](activity::View& view) {
    auto page = page_for<activity::Deployment>(paging);
    activity::deployments(view, view.resolve(subject, activity::Access::kReporter), tiers, named, page);
    return page_body("deployments", page, paging);
  });
}

Reply post_insights(const Services& services, Request& request) {
  const activity::Subject subject = read_subject(request.parameters);
  const Timestamp to = read_end(request.parameters);
  const activity::Zone zone = read_zone(request.parameters);
  activity::InsightsFile file = activity::read_insights_file(request.body);
  return answer_activity(services, request, std::nullopt, [&](activity::View& view) {
    json::array drawn;
    for (const activity::Report& report : file.reports) {
      json::array charts;
      for (const activity::Chart& chart : report.charts) {
        const activity::ChartData data = draw(view, subject, chart, to, zone);
        charts.push_back(chart_json(chart, data));
        std::ranges::copy(data.warnings, std::back_inserter(file.warnings));
      }
      drawn.push_back(json::object{{"key", report.key}, {"title", report.title}, {"charts", std::move(charts)}});
    }
    std::ranges::sort(file.warnings);
    file.warnings.erase(std::ranges::unique(file.warnings).begin(), file.warnings.end());
    return json::object{{"reports", std::move(drawn)}, {"warnings", items_json(file.warnings)}};
  });
}

Reply get_activity_status(const Services& services, Request& request) {
  return answer_activity(services, request, std::nullopt, [](activity::View& view) {
    return json::object{{"tables", items_json(activity::table_status(view))}};
  });
}

Reply get_projects(const Services& services, Request& request) {
  const std::string text = request.parameters.text("q").value_or("");
  const auto limit = static_cast<size_t>(request.parameters.integer("limit", 1, Paging::kLargestLimit).value_or(100));
  return answer_activity(services, request, std::nullopt, [&](activity::View& view) {
    const activity::Places found = activity::search_directory(view, text, limit);
    return json::object{{"groups", entries_json(found.groups, "path")},
                        {"projects", entries_json(found.projects, "path")}};
  });
}

Reply get_users(const Services& services, Request& request) {
  const std::string text = request.parameters.text("q").value_or("");
  const auto limit = static_cast<size_t>(request.parameters.integer("limit", 1, Paging::kLargestLimit).value_or(100));
  return answer_activity(services, request, std::nullopt, [&](activity::View& view) {
    return json::object{{"users", entries_json(activity::search_users(view, text, limit), "username")}};
  });
}

}  // namespace

void add_activity_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, auto handler) {
    routes.push_back({method, path, TokenScope::kRead, Handler(std::bind_front(handler, services))});
  };
  add("GET", "/api/v1/activity/contributions", get_contributions);
  add("GET", "/api/v1/activity/calendar", get_calendar);
  add("GET", "/api/v1/activity/feed", get_feed);
  add("GET", "/api/v1/activity/dora", get_dora);
  add("GET", "/api/v1/activity/deployments", get_deployments);
  add("POST", "/api/v1/activity/insights", post_insights);
  add("GET", "/api/v1/activity/status", get_activity_status);
  add("GET", "/api/v1/activity/projects", get_projects);
  add("GET", "/api/v1/activity/users", get_users);
}

}  // namespace spanfold::api
