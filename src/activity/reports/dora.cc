#include "activity/reports/dora.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace spanfold::activity {
namespace {

// Begins every query here.
constexpr std::string_view kDoraRows = R"(
    WITH successes AS (
             SELECT * FROM @deployments
             WHERE status = 2 AND finished_at != 0 AND @project_in_scope
               AND environment_id IN (SELECT id FROM @environments WHERE tier IN {tiers:Array(Int16)})),
         incidents AS (
             SELECT * FROM @issues
             WHERE @project_in_scope AND work_item_type_id IN (SELECT id FROM @work_item_types WHERE name = 'Incident'))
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

}  // namespace

std::vector<DoraPoint> dora(View& view, const Scope& scope, const Tiers& tiers, const Periods& periods) {
  const Window window = periods.window();
  std::vector<DoraPoint> points(periods.size());
  view.select(scope, std::string(kDoraRows).append(kDoraMeasures),
              engine::Params()
                  .set("tiers", tiers)
                  .set("starts", periods.starts())
                  .set("from", window.from)
                  .set("to", window.to),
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

void deployments(View& view, const Scope& scope, const Tiers& tiers, Page<Deployment>& page) {
  const Directory& directory = view.directory();
  view.select(
      scope, std::string(kDoraRows) + R"(
      SELECT successes.id, finished_at, successes.project_id, environments.name, ref, sha
      FROM successes JOIN @environments AS environments ON environments.id = environment_id
      WHERE finished_at >= {from:Int64} AND finished_at < {to:Int64}
        AND (finished_at, successes.id) < ({last_time:Int64}, {last_id:Int64})
      ORDER BY finished_at DESC, successes.id DESC LIMIT {limit:UInt64})",
      page.bind(engine::Params().set("tiers", tiers).set("from", page.window().from).set("to", page.window().to)),
      [&](int64_t id, Timestamp time, int64_t project, std::string environment, std::string ref, std::string sha) {
        page.add({id, time, project, directory.project_path(project), std::move(environment), std::move(ref),
                  std::move(sha)});
      });
  add_merge_requests(view, page.items());
}

Scope projects_of_services(View& view, const Scope& scope, const std::vector<std::string>& services) {
  Scope named;
  for (const auto& [id, project] : view.directory().projects()) {
    const auto names_it = [&](const std::string& service) {
      return equals_any_case(service, project.name) || equals_any_case(service, project.path);
    };
    const bool in_scope = scope.everything || std::ranges::binary_search(scope.projects, id);
    if (in_scope && std::ranges::any_of(services, names_it)) named.projects.push_back(id);
  }
  return named;
}

}  // namespace spanfold::activity
