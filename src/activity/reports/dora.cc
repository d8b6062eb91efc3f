#include "activity/reports/dora.h"

#include <algorithm>
#include <map>

#include "activity/layout/tables.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

// Begins every query here. From version 19, GitLab has no table of types, and an incident is type 2.
constexpr std::string_view kDoraRows = R"(
    WITH successes AS (
             SELECT * FROM @deployments
             WHERE status = 2 AND finished_at != 0 AND @project_in_scope
               AND environment_id IN (SELECT id FROM @environments WHERE tier IN {tiers:Array(Int16)})),
         incidents AS (
             SELECT * FROM @issues
             WHERE @project_in_scope AND @issues_are_open AND work_item_type_id IN (
                 SELECT id FROM @work_item_types WHERE name = 'Incident'
                 UNION ALL SELECT toInt64(2) FROM (SELECT count() AS types FROM @work_item_types) WHERE types = 0
                 UNION ALL SELECT {own_incident:Int64}))
)";

// Each row is one thing that happened: what, when, and how long it took.
constexpr std::string_view kDoraMeasures = R"(
    SELECT measure, roundDown(time, {starts:Array(Int64)}) AS start, count(), quantileExactInclusive(0.5)(took / 1e9)
    FROM (
        SELECT 'deployment' AS measure, finished_at AS time, 0::Int64 AS took FROM successes
        UNION ALL
        SELECT 'incident', created_at, 0 FROM incidents
        UNION ALL
        SELECT 'restore', closed_at, closed_at - created_at FROM incidents WHERE closed_at != 0
        UNION ALL
        SELECT 'change', deployed, greatest(deployed - merged_at, 0)
        FROM @merge_request_metrics AS metrics
        JOIN (
            SELECT merge_request_id, min(finished_at) AS deployed
            FROM @deployment_merge_requests AS links JOIN successes ON successes.id = deployment_id
            GROUP BY merge_request_id) AS firsts USING (merge_request_id)
        WHERE merged_at != 0)
    WHERE time >= {from:Int64} AND time < {to:Int64}
    GROUP BY measure, start)";

engine::Params row_params(const Tiers& tiers) {
  return engine::Params().set("tiers", tiers).set("own_incident", kOwnIncidentType);
}

void add_rates(DoraPoint& point, int64_t days) {
  const auto deployments = static_cast<double>(point.deployments);
  if (days > 0) point.deployment_frequency = deployments / static_cast<double>(days);
  if (point.deployments > 0) point.change_failure_rate = static_cast<double>(point.incidents) / deployments;
}

void add_merge_requests(View& view, std::vector<Deployment>& deployments) {
  std::vector<int64_t> ids;
  std::ranges::transform(deployments, std::back_inserter(ids), &Deployment::id);
  std::map<int64_t, std::vector<int64_t>> shipped;
  view.select({}, R"(SELECT deployment_id, merge_request_id FROM @deployment_merge_requests
                     WHERE deployment_id IN {ids:Array(Int64)} ORDER BY merge_request_id)",
              engine::Params().set("ids", ids),
              [&](int64_t deployment, int64_t merge_request) { shipped[deployment].push_back(merge_request); });
  for (Deployment& deployment : deployments) deployment.merge_request_ids = std::move(shipped[deployment.id]);
}

// `services` are in lower case.
std::vector<int64_t> projects_named(const Directory& directory, const std::vector<std::string>& services) {
  std::vector<int64_t> named;
  for (const auto& [id, project] : directory.projects()) {
    if (std::ranges::count(services, to_lower(project.name)) + std::ranges::count(services, to_lower(project.path)) > 0)
      named.push_back(id);
  }
  return named;
}

}  // namespace

std::vector<DoraPoint> dora(View& view, const Scope& scope, const Tiers& tiers, const Periods& periods) {
  const Window window = periods.window();
  std::vector<DoraPoint> points(periods.size());
  view.select(scope, std::string(kDoraRows).append(kDoraMeasures),
              row_params(tiers).set("starts", periods.starts()).set("from", window.from).set("to", window.to),
              [&](std::string_view measure, Timestamp start, uint64_t count, double median) {
                DoraPoint& point = points.at(periods.index_of(start));
                if (measure == "deployment") point.deployments = count;
                if (measure == "incident") point.incidents = count;
                if (measure == "change") point.lead_time_s = median;
                if (measure == "restore") point.time_to_restore_s = median;
              });

  for (size_t i = 0; i < points.size(); ++i) {
    points[i].date = periods.date(i);
    add_rates(points[i], periods.days(i));
  }
  return points;
}

void deployments(View& view, const Scope& scope, const Tiers& tiers, std::vector<std::string> services,
                 Page<Deployment>& page) {
  const Directory& directory = view.directory();
  for (std::string& service : services) service = to_lower(service);
  view.select(scope, std::string(kDoraRows) + R"(
      SELECT successes.id, finished_at, successes.project_id, environments.name, ref, sha, reported_version
      FROM successes JOIN @environments AS environments ON environments.id = environment_id
      WHERE finished_at >= {from:Int64} AND finished_at < {to:Int64}
        AND (finished_at, successes.id) < ({last_time:Int64}, {last_id:Int64})
        AND (empty({services:Array(String)})
             OR if(reported_services = '', successes.project_id IN {named:Array(Int64)},
                   hasAny(splitByChar('\n', lower(reported_services)), {services:Array(String)})))
      ORDER BY finished_at DESC, successes.id DESC LIMIT {limit:UInt64})",
              page.bind(row_params(tiers)
                            .set("from", page.window().from)
                            .set("to", page.window().to)
                            .set("services", services)
                            .set("named", projects_named(directory, services))),
              [&](int64_t id, Timestamp time, int64_t project, std::string environment, std::string ref,
                  std::string sha, std::string version) {
                page.add({id, time, project, directory.project_path(project), std::move(environment), std::move(ref),
                          std::move(sha), std::move(version)});
              });
  add_merge_requests(view, page.items());
}

}  // namespace spanfold::activity
