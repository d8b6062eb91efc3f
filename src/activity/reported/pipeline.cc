#include "activity/reported/pipeline.h"

#include <fmt/ranges.h>

#include "base/error.h"

namespace spanfold::activity {

int64_t record(Recorder& recorder, const ReportedDeployment& deployment) {
  const int64_t project = recorder.project(deployment.project);
  const int64_t environment = recorder.environment(project, deployment.environment, std::nullopt);
  Timestamp time = deployment.finished_at.value_or(now());
  if (!deployment.finished_at) {
    const Sql alike = sql("environment_id = {} AND sha = {} AND status = {} AND finished_at BETWEEN {} AND {}",
                          environment, deployment.sha, deployment.status, time - std::chrono::minutes(10), time);
    recorder.reader().select(
        sql("SELECT finished_at FROM {} ORDER BY finished_at DESC LIMIT 1", recorder.rows("deployments", alike)),
        [&](Timestamp first) { time = first; });
  }
  const int64_t id = own_id("deployment", environment, deployment.sha, unix_nanos(time));
  const std::string services = fmt::to_string(fmt::join(deployment.services, "\n"));
  recorder.put("deployments", {{"id", id},
                               {"project_id", project},
                               {"environment_id", environment},
                               {"status", deployment.status},
                               {"ref", deployment.ref},
                               {"sha", deployment.sha},
                               {"created_at", time},
                               {"finished_at", time},
                               {"reported_services", services},
                               {"reported_version", deployment.version}});
  for (const auto& [name, merged_at] : deployment.changes) {
    const int64_t change = own_id("change", project, name);
    recorder.put("merge_request_metrics", {{"id", change}, {"merge_request_id", change}, {"merged_at", merged_at}});
    recorder.put("deployment_merge_requests", {{"deployment_id", id}, {"merge_request_id", change}});
  }
  recorder.commit();
  return id;
}

int64_t record(Recorder& recorder, const ReportedIncident& incident) {
  const int64_t project = recorder.project(incident.project);
  const int64_t id = own_id("incident", project, incident.id);
  std::optional<Timestamp> created_at = incident.created_at;
  Timestamp closed_at = incident.closed_at.value_or(kEarliest);
  // What a report leaves out stays, so a repeat of the first doesn't reopen the incident.
  recorder.reader().select(sql("SELECT created_at, closed_at FROM {}", recorder.rows("issues", sql("id = {}", id))),
                           [&](Timestamp created, Timestamp closed) {
                             created_at = created_at.value_or(created);
                             closed_at = incident.closed_at.value_or(closed);
                           });
  if (!created_at && incident.closed_at) fail(Fault::kInvalid, "this incident is unknown, so it needs `created_at`");
  if (closed_at != kEarliest && closed_at < created_at) fail(Fault::kInvalid, "`closed_at` is before `created_at`");
  recorder.put("issues", {{"id", id},
                          {"project_id", project},
                          {"state_id", code_named(states(), closed_at == kEarliest ? "opened" : "closed").value()},
                          {"work_item_type_id", kOwnIncidentType},
                          {"created_at", created_at.value_or(now())},
                          {"closed_at", closed_at}});
  recorder.commit();
  return id;
}

std::optional<std::string> last_sha(store::Reader& reader, std::string_view project, std::string_view environment) {
  const Directory directory(reader);
  const Sql environments =
      reader.from_latest(table_named("environments").stored(),
                         sql("NOT deleted AND project_id = {} AND name = {}",
                             directory.find(directory.projects(), project).value_or(0), environment));
  const Sql successes =
      sql("NOT deleted AND status = {} AND environment_id IN (SELECT id FROM {})", kSuccess, environments);
  std::optional<std::string> sha;
  reader.select(sql("SELECT sha FROM {} ORDER BY finished_at DESC LIMIT 1",
                    reader.from_latest(table_named("deployments").stored(), successes)),
                [&](std::string last) { sha = std::move(last); });
  return sha;
}

}  // namespace spanfold::activity
