#include "activity/reported/delivery.h"

#include <algorithm>

namespace spanfold::activity {
namespace {

class DeliveryWriter {
 public:
  DeliveryWriter(Recorder& recorder, const Delivery& delivery)
      : recorder_(recorder), delivery_(delivery), project_(recorder.project(delivery.project)) {}

  void operator()(const Delivery::Push& push) {
    const int64_t id = id_of("push", push.identity);
    // Its time may be that of its arrival, which a repeat must not move.
    bool is_known = false;
    recorder_.reader().select(sql("SELECT 1 FROM {}", recorder_.rows("events", sql("id = {} AND author_id = {}", id,
                                                                                   user(delivery_.actor_id)))),
                              [&](uint8_t) { is_known = true; });
    if (!is_known) put_event(id, "pushed", "", 0);
  }

  void operator()(const Delivery::Item& item) {
    const std::string_view type = item.is_merge_request ? "MergeRequest" : "Issue";
    const int64_t id = id_of(type, item.id);
    const int16_t state = code_named(states(), item.state).value_or(-1);
    if (item.is_merge_request) {
      recorder_.put("merge_requests", {{"id", id},
                                       {"target_project_id", project_},
                                       {"author_id", user(item.author_id)},
                                       {"state_id", state},
                                       {"created_at", item.created_at}});
      recorder_.put("merge_request_metrics",
                    {{"id", id},
                     {"merge_request_id", id},
                     {item.state == "merged" ? "merged_at" : "latest_closed_at", closing_of(id, item)},
                     {"reported_sha", item.merge_sha}});
    } else {
      recorder_.put("issues", {{"id", id},
                               {"project_id", project_},
                               {"author_id", user(item.author_id)},
                               {"state_id", state},
                               {"confidential", int64_t{item.is_confidential}},
                               {"work_item_type_id", item.is_incident ? kOwnIncidentType : 0},
                               {"created_at", item.created_at},
                               {"closed_at", item.closed_at}});
    }
    if (item.labels && !is_outdated(item.is_merge_request ? "merge_requests" : "issues", id))
      put_labels(type, id, *item.labels);
    if (!item.action.empty())
      put_event(own_id("event", id, item.action, delivery_.actor_id, unix_nanos(delivery_.time)), item.action, type,
                id);
  }

  void operator()(const Delivery::Deployment& deployment) {
    const int64_t id = id_of("deployment", deployment.id);
    const int64_t environment = recorder_.environment(project_, deployment.environment, deployment.tier);
    recorder_.put("deployments",
                  {{"id", id},
                   {"project_id", project_},
                   {"environment_id", environment},
                   {"status", code_named(statuses(), deployment.has_succeeded ? "success" : "failed").value()},
                   {"ref", deployment.ref},
                   {"sha", deployment.sha},
                   {"created_at", delivery_.time},
                   {"finished_at", delivery_.time}});
    if (deployment.has_succeeded) put_shipped(id, environment, deployment.sha);
  }

 private:
  int64_t id_of(std::string_view kind, std::string_view name) const {
    return own_id(delivery_.sender, project_, kind, name);
  }
  int64_t user(std::string_view id) const { return id.empty() ? 0 : own_id(delivery_.sender, "user", id); }

  void put_event(int64_t id, std::string_view action, std::string_view target_type, int64_t target) {
    const int64_t author = user(delivery_.actor_id);
    if (author == 0) return;
    recorder_.put("users", {{"id", author}, {"username", delivery_.actor}, {"name", delivery_.actor}});
    recorder_.put("events", {{"id", id},
                             {"project_id", project_},
                             {"author_id", author},
                             {"action", code_named(actions(), action).value()},
                             {"target_type", target_type},
                             {"target_id", target},
                             {"created_at", delivery_.time}});
  }

  // GitLab may not say when. Then it is the time of the first delivery that had this state.
  Timestamp closing_of(int64_t id, const Delivery::Item& item) {
    if (item.closed_at != kEarliest || (item.state != "merged" && item.state != "closed")) return item.closed_at;
    Timestamp time = delivery_.time;
    recorder_.reader().select(
        sql("SELECT {} FROM {}", Sql::name(item.state == "merged" ? "merged_at" : "latest_closed_at"),
            recorder_.rows("merge_request_metrics", sql("id = {}", id))),
        [&](Timestamp known) {
          if (known != kEarliest) time = std::min(time, known);
        });
    return time;
  }

  // Whether a delivery about a later time has come first.
  bool is_outdated(std::string_view table, int64_t id) {
    bool has_later = false;
    recorder_.reader().select(sql("SELECT version FROM {}", recorder_.rows(table, sql("id = {}", id))),
                              [&](Timestamp version) { has_later = version > delivery_.time; });
    return has_later;
  }

  void put_labels(std::string_view type, int64_t target, const std::vector<std::string>& titles) {
    recorder_.reader().select(sql("SELECT id FROM {}", recorder_.rows("label_links", sql("target_id = {}", target))),
                              [&](int64_t link) { recorder_.put("label_links", {{"id", link}}, /*deleted=*/true); });
    for (const std::string& title : titles) {
      const int64_t label = own_id("label", title);
      recorder_.put("labels", {{"id", label}, {"title", title}});
      recorder_.put(
          "label_links",
          {{"id", own_id("link", target, label)}, {"label_id", label}, {"target_type", type}, {"target_id", target}});
    }
  }

  // No delivery lists them. They are the merges into the default branch, up to the one that is deployed if that is
  // known.
  void put_shipped(int64_t deployment, int64_t environment, const std::string& sha) {
    const Sql merges = recorder_.rows("merge_request_metrics",
                                      sql("reported_sha != '' AND id IN (SELECT id FROM {})",
                                          recorder_.rows("merge_requests", sql("target_project_id = {}", project_))));
    const Sql earlier = recorder_.rows("deployments", sql("environment_id = {} AND status = {} AND finished_at < {}",
                                                          environment, kSuccess, delivery_.time));
    const Sql shipped =
        recorder_.rows("deployment_merge_requests", sql("deployment_id IN (SELECT id FROM {})", earlier));
    Timestamp last = delivery_.time;
    recorder_.reader().select(sql("SELECT merged_at FROM (SELECT * FROM {}) WHERE reported_sha = {}", merges, sha),
                              [&](Timestamp merged) { last = merged; });
    recorder_.reader().select(
        sql("SELECT id FROM (SELECT * FROM {}) WHERE merged_at <= {} AND id NOT IN (SELECT merge_request_id FROM {})",
            merges, last, shipped),
        [&](int64_t merge) {
          recorder_.put("deployment_merge_requests", {{"deployment_id", deployment}, {"merge_request_id", merge}});
        });
  }

  Recorder& recorder_;
  const Delivery& delivery_;
  int64_t project_;
};

}  // namespace

void record(Recorder& recorder, const Delivery& delivery) {
  std::visit(DeliveryWriter(recorder, delivery), delivery.subject);
  recorder.commit(delivery.time);
}

}  // namespace spanfold::activity
