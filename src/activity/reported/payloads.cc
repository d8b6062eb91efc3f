#include <algorithm>

#include <fmt/format.h>

#include "activity/reported/delivery.h"
#include "base/error.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

// Reads by JSON pointer.
class Payload {
 public:
  explicit Payload(const json::value& root) : root_(root) {}

  // Empty where it is absent or null.
  std::string text(std::string_view pointer) const {
    const json::value* value = find(pointer);
    if (value == nullptr || value->is_null()) return "";
    return repair_utf8((value->is_string() ? std::string(value->get_string()) : to_text(*value)).substr(0, 1'000));
  }

  std::string required(std::string_view pointer) const {
    std::string found = text(pointer);
    if (found.empty()) fail(Fault::kInvalid, "the delivery has no {}", pointer);
    return found;
  }

  Timestamp time(std::string_view pointer) const {
    const std::string written = required(pointer);
    if (const auto calendar = parse_calendar_time(written)) return calendar->time;
    if (const auto seconds = parse_time(written, now())) return *seconds;
    fail(Fault::kInvalid, "the delivery's {} is {}, which is no time", pointer, excerpt(written));
  }

  Timestamp time_or(std::string_view pointer, Timestamp fallback) const {
    return text(pointer).empty() ? fallback : time(pointer);
  }

  // One field of each item of a list.
  std::optional<std::vector<std::string>> texts(std::string_view pointer, std::string_view field) const {
    const json::value* list = find(pointer);
    if (list == nullptr || !list->is_array()) return std::nullopt;
    std::vector<std::string> found;
    for (const json::value& item : list->get_array()) found.push_back(Payload(item).text(field));
    return found;
  }

 private:
  const json::value* find(std::string_view pointer) const {
    boost::system::error_code absent;
    return root_.find_pointer(pointer, absent);
  }

  const json::value& root_;
};

Delivery::Push push_in(const Payload& payload) {
  return {fmt::format("{} {} {}", payload.required("/ref"), payload.text("/before"), payload.required("/after"))};
}

Delivery::Item gitlab_item(const Payload& payload, bool is_merge_request) {
  const auto field = [](std::string_view name) { return fmt::format("/object_attributes/{}", name); };
  const std::map<std::string, std::string> actions{{"open", "created"},      {"close", "closed"},
                                                   {"reopen", "reopened"},   {"merge", "merged"},
                                                   {"approved", "approved"}, {"approval", "approved"}};
  const auto action = actions.find(payload.text(field("action")));
  const std::string state = payload.required(field("state"));
  const bool is_shipped =
      state == "merged" && payload.text(field("target_branch")) == payload.text("/project/default_branch");
  const std::string merge_commit = payload.text(field("merge_commit_sha"));
  return {.is_merge_request = is_merge_request,
          .id = payload.required(field("id")),
          .author_id = payload.text(field("author_id")),
          .state = state,
          .action = action == actions.end() ? "" : action->second,
          .created_at = payload.time(field("created_at")),
          .closed_at =
              payload.time_or(field(is_merge_request ? "merged_at" : "closed_at"),
                              !is_merge_request && state == "closed" ? payload.time(field("updated_at")) : kEarliest),
          .is_confidential = payload.text(field("confidential")) == "true",
          .is_incident = payload.text(field("type")) == "Incident",
          .merge_sha = !is_shipped            ? ""
                       : merge_commit.empty() ? payload.text(field("last_commit/id"))
                                              : merge_commit,
          .labels = payload.texts("/labels", "/title")};
}

Delivery::Item github_item(const Payload& payload, std::string_view key) {
  const auto field = [&](std::string_view name) { return fmt::format("/{}/{}", key, name); };
  const bool is_merged = !payload.text(field("merged_at")).empty();
  const std::string done = payload.text("/action");
  const std::map<std::string, std::string> actions{{"opened", "created"},
                                                   {"closed", is_merged ? "merged" : "closed"},
                                                   {"reopened", "reopened"},
                                                   {"submitted", "approved"}};
  const auto labels = payload.texts(field("labels"), "/name");
  const auto is_incident = [](const std::string& name) { return equals_any_case(name, "incident"); };
  return {.is_merge_request = key == "pull_request",
          .id = payload.required(field("id")),
          .author_id = payload.text(field("user/id")),
          .state = is_merged                                    ? "merged"
                   : payload.required(field("state")) == "open" ? "opened"
                                                                : "closed",
          .action = actions.contains(done) ? actions.at(done) : "",
          .created_at = payload.time(field("created_at")),
          .closed_at = payload.time_or(field(is_merged ? "merged_at" : "closed_at"), kEarliest),
          .is_incident =
              is_incident(payload.text(field("type/name"))) || (labels && std::ranges::any_of(*labels, is_incident)),
          .merge_sha = is_merged && payload.text(field("base/ref")) == payload.text("/repository/default_branch")
                           ? payload.text(field("merge_commit_sha"))
                           : "",
          .labels = labels};
}

}  // namespace

std::optional<Delivery> read_gitlab_delivery(const json::value& root) {
  const Payload payload(root);
  const std::string kind = payload.required("/object_kind");
  Delivery delivery{.sender = "gitlab",
                    .project = payload.text("/project/path_with_namespace"),
                    .actor_id = payload.text("/user/id"),
                    .actor = payload.text("/user/username")};
  if (kind == "push" || kind == "tag_push") {
    delivery.actor_id = payload.required("/user_id");
    delivery.actor = payload.text("/user_username");
    delivery.time = now();
    delivery.subject = push_in(payload);
  } else if (kind == "merge_request" || kind == "issue" || (kind == "work_item" && !delivery.project.empty())) {
    delivery.time = payload.time("/object_attributes/updated_at");
    delivery.subject = gitlab_item(payload, kind == "merge_request");
  } else if (const std::string status = payload.text("/status");
             kind == "deployment" && (status == "success" || status == "failed")) {
    // Only the commit's address has the whole sha.
    const std::string url = payload.text("/commit_url");
    delivery.time = payload.time("/status_changed_at");
    delivery.subject = Delivery::Deployment{payload.required("/deployment_id"),
                                            payload.required("/environment"),
                                            code_named(tiers(), payload.text("/environment_tier")),
                                            payload.text("/ref"),
                                            url.empty() ? payload.text("/short_sha") : url.substr(url.rfind('/') + 1),
                                            status == "success"};
  } else {
    return std::nullopt;
  }
  return delivery;
}

std::optional<Delivery> read_github_delivery(std::string_view event, const json::value& root) {
  const Payload payload(root);
  Delivery delivery{.sender = "github",
                    .project = payload.text("/repository/full_name"),
                    .actor_id = payload.text("/sender/id"),
                    .actor = payload.text("/sender/login")};
  if (event == "push") {
    delivery.time = payload.time_or("/repository/pushed_at", now());
    delivery.subject = push_in(payload);
  } else if (event == "pull_request" || event == "issues") {
    const std::string key = event == "issues" ? "issue" : "pull_request";
    delivery.time = payload.time(fmt::format("/{}/updated_at", key));
    delivery.subject = github_item(payload, key);
  } else if (event == "pull_request_review" && payload.text("/action") == "submitted" &&
             payload.text("/review/state") == "approved") {
    delivery.time = payload.time("/review/submitted_at");
    delivery.subject = github_item(payload, "pull_request");
  } else if (const std::string state = payload.text("/deployment_status/state");
             event == "deployment_status" && (state == "success" || state == "failure" || state == "error")) {
    delivery.time = payload.time("/deployment_status/created_at");
    delivery.subject = Delivery::Deployment{
        payload.required("/deployment/id"),
        payload.required("/deployment/environment"),
        payload.text("/deployment/production_environment") == "true" ? std::optional(kProduction) : std::nullopt,
        payload.text("/deployment/ref"),
        payload.required("/deployment/sha"),
        state == "success"};
  } else {
    return std::nullopt;
  }
  return delivery;
}

}  // namespace spanfold::activity
