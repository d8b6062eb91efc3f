#include <functional>

#include "activity/reported/delivery.h"
#include "activity/reported/pipeline.h"
#include "api/json_body.h"
#include "api/routes.h"
#include "base/text.h"

namespace spanfold::api {
namespace {

std::optional<Timestamp> reported_time(const JsonBody& body, std::string_view name) {
  const std::optional<std::string> text = body.text(name);
  if (!text) return std::nullopt;
  const std::optional<Timestamp> time = parse_time(*text, now());
  if (!time || *time < kEarliest + std::chrono::years(10) || *time > now() + std::chrono::days(1))
    fail(Fault::kInvalid, "`{}` is {}: give a time that has passed, such as 2026-03-31T14:05:00Z", name,
         excerpt(*text));
  return time;
}

std::string reported_id(const JsonBody& body) {
  const json::value* id = body.find("id");
  return id != nullptr && (id->is_int64() || id->is_uint64()) ? to_text(*id) : body.required_text("id");
}

json::array reported_list(const JsonBody& body, std::string_view name, size_t most) {
  const json::value* list = body.find(name);
  if (list == nullptr) return {};
  if (!list->is_array() || list->get_array().size() > most)
    fail(Fault::kInvalid, "`{}` must be a list of up to {}", name, most);
  return list->get_array();
}

Reply stored_reply(int64_t id) { return json_reply(json::object{{"id", id}}); }

Reply post_deployment(const Services& services, Request& request) {
  request.parameters.finish();
  const JsonBody body(request.body, {"project", "environment", "sha", "finished_at", "status", "ref", "changes",
                                     "services", "version"});
  const auto status = activity::code_named(activity::statuses(), body.text("status").value_or("success"));
  if (!status)
    fail(Fault::kInvalid, "`status` must be success, failed, canceled, skipped, running, created or blocked");
  activity::ReportedDeployment deployment{body.required_text("project"),     body.required_text("environment"),
                                          body.required_text("sha"),         body.text("ref").value_or(""),
                                          body.text("version").value_or(""), *status,
                                          reported_time(body, "finished_at")};
  for (const json::value& item : reported_list(body, "changes", 50'000)) {
    const JsonBody change(to_text(item), {"id", "merged_at"});
    const std::optional<Timestamp> merged_at = reported_time(change, "merged_at");
    if (!merged_at) fail(Fault::kInvalid, "each of `changes` needs `merged_at`");
    deployment.changes.push_back({reported_id(change), *merged_at});
  }
  for (const json::value& name : reported_list(body, "services", 1'000)) {
    if (!name.is_string() || name.get_string().empty() || name.get_string().size() > 1'000)
      fail(Fault::kInvalid, "each of `services` must be a name");
    deployment.services.emplace_back(name.get_string());
  }
  activity::Recorder recorder(services.store, request.tenant);
  return stored_reply(record(recorder, deployment));
}

Reply get_last_sha(const Services& services, Request& request) {
  const auto project = request.parameters.text("project");
  const auto environment = request.parameters.text("environment");
  request.parameters.finish();
  if (!project || !environment) fail(Fault::kInvalid, "give `project` and `environment`");
  store::Reader reader(services.store, request.tenant);
  const std::optional<std::string> sha = activity::last_sha(reader, *project, *environment);
  return json_reply(json::object{{"sha", sha ? json::value(*sha) : json::value()}});
}

Reply post_incident(const Services& services, Request& request) {
  request.parameters.finish();
  const JsonBody body(request.body, {"project", "id", "created_at", "closed_at"});
  const activity::ReportedIncident incident{body.required_text("project"), reported_id(body),
                                            reported_time(body, "created_at"), reported_time(body, "closed_at")};
  activity::Recorder recorder(services.store, request.tenant);
  return stored_reply(record(recorder, incident));
}

// What isn't stored still gets a 200, since a hook that fails is turned off.
Reply take_delivery(const Services& services, const Request& request,
                    const std::optional<activity::Delivery>& delivery) {
  if (delivery) {
    activity::Recorder recorder(services.store, request.tenant);
    if (delivery->sender == "gitlab" && recorder.is_synced())
      fail(Fault::kInvalid, "this tenant is synced from GitLab's database, so a webhook would count everything twice");
    record(recorder, *delivery);
  }
  return json_reply(json::object{{"stored", delivery.has_value()}});
}

Reply post_gitlab_hook(const Services& services, Request& request) {
  request.parameters.finish();
  return take_delivery(services, request, activity::read_gitlab_delivery(parse_json(request.body)));
}

Reply post_github_hook(const Services& services, Request& request) {
  request.parameters.text("token_id");  // The gate has used it.
  request.parameters.finish();
  const std::string_view event = request.header("x-github-event");
  if (event.empty()) fail(Fault::kInvalid, "the header X-GitHub-Event is missing");
  const bool is_form = request.media_type() == "application/x-www-form-urlencoded";
  const json::value payload =
      parse_json(is_form ? Parameters(request.body).text("payload").value_or("") : request.body);
  return take_delivery(services, request, activity::read_github_delivery(event, payload));
}

}  // namespace

void add_activity_report_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, auto handler) {
    routes.push_back({method, path, TokenScope::kCi, Handler(std::bind_front(handler, services))});
  };
  add("POST", "/api/v1/activity/deployments", post_deployment);
  add("GET", "/api/v1/activity/deployments/last", get_last_sha);
  add("POST", "/api/v1/activity/incidents", post_incident);
  add("POST", "/api/v1/activity/webhooks/gitlab", post_gitlab_hook);
  add("POST", "/api/v1/activity/webhooks/github", post_github_hook);
  routes.back().takes_signature = true;
}

}  // namespace spanfold::api
