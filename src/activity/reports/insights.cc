#include "activity/reports/insights.h"

#include <algorithm>

#include <fmt/format.h>

#include "activity/reports/dora.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

// Each gives `items` the same columns.
constexpr std::string_view kIssueItems = R"(
    WITH ['Issue', 'WorkItem'] AS item_types,
         items AS (SELECT id, project_id, state_id, created_at, closed_at FROM @issues WHERE @issue_is_visible)
)";
constexpr std::string_view kMergeRequestItems = R"(
    WITH ['MergeRequest'] AS item_types,
         items AS (
             SELECT requests.id AS id, target_project_id AS project_id, state_id, created_at, merged_at,
                    latest_closed_at AS closed_at
             FROM @merge_requests AS requests
             LEFT ANY JOIN @merge_request_metrics AS metrics ON merge_request_id = requests.id
             WHERE @merge_requests_are_open)
)";

// `series` is the place of the item's first collection label, from 1, or 0 without one.
constexpr std::string_view kCountItems = R"(
    SELECT roundDown({time:Identifier}, {starts:Array(Int64)}) AS start,
           arrayFirstIndex(label -> has(titles, label), {collection:Array(String)}) AS series, count()
    FROM items
    LEFT JOIN (
        SELECT target_id, groupArray(title) AS titles
        FROM @label_links AS links JOIN @labels AS labels ON labels.id = label_id
        WHERE target_type IN item_types AND title IN {labels:Array(String)}
        GROUP BY target_id) AS labelled ON target_id = items.id
    WHERE @project_in_scope AND ({state:Int16} = 0 OR state_id = {state:Int16})
      AND {time:Identifier} >= greatest({from:Int64}, 1) AND {time:Identifier} < {to:Int64}
      AND hasAll(titles, {filter:Array(String)})
    GROUP BY start, series)";

std::vector<ChartSeries> issuable_series(View& view, const Scope& scope, const IssuablesQuery& query,
                                         const Periods& periods) {
  std::vector<std::string> labels = query.collection_labels;
  labels.insert(labels.end(), query.filter_labels.begin(), query.filter_labels.end());
  const size_t undefined = query.collection_labels.size();
  std::vector<ChartSeries> all(undefined + 1, {"undefined", std::vector<std::optional<double>>(periods.size(), 0.0)});
  for (size_t i = 0; i < undefined; ++i) all[i].label = query.collection_labels[i];
  view.select(scope, std::string(query.merge_requests ? kMergeRequestItems : kIssueItems).append(kCountItems),
              engine::Params()
                  .set("time", query.period_field)
                  .set("starts", periods.starts())
                  .set("from", periods.window().from)
                  .set("to", periods.window().to)
                  .set("state", query.state.value_or(0))
                  .set("collection", query.collection_labels)
                  .set("filter", query.filter_labels)
                  .set("labels", labels),
              [&](Timestamp start, uint32_t series, uint64_t count) {
                all[series == 0 ? undefined : series - 1].values.at(periods.index_of(start)) =
                    static_cast<double>(count);
              });

  return all;
}

// The field of a DORA point that holds one of GitLab's metrics.
std::string_view field_of(std::string_view metric) {
  if (metric == "lead_time_for_changes") return "lead_time_s";
  return metric == "time_to_restore_service" ? "time_to_restore_s" : metric;
}

std::optional<double> value_of(const DoraPoint& point, std::string_view field) {
  if (field == "lead_time_s") return point.lead_time_s;
  if (field == "time_to_restore_s") return point.time_to_restore_s;
  return field == "change_failure_rate" ? point.change_failure_rate : point.deployment_frequency;
}

std::vector<ChartSeries> dora_series(View& view, const Scope& scope, const DoraQuery& query, const Periods& periods) {
  ChartSeries series{query.metric};
  for (const DoraPoint& point : dora(view, scope, query.tiers, periods))
    series.values.push_back(value_of(point, field_of(query.metric)));
  return {series};
}

// A hidden project gets the warning of one that doesn't exist.
void keep_only(View& view, const Chart& chart, Scope& scope, Warnings& warnings) {
  std::vector<int64_t> only;
  const Scope visible = view.resolve({});
  const auto holds = [](const Scope& some, int64_t project) {
    return some.everything || std::ranges::binary_search(some.projects, project);
  };
  for (const std::string& reference : chart.only_projects) {
    const auto project = view.directory().find(view.directory().projects(), reference);
    if (!project || !holds(visible, *project)) {
      warnings.push_back({chart.projects_line,
                          fmt::format("there is no project {}: give its id or its full path", excerpt(reference))});
    } else if (holds(scope, *project)) {
      only.push_back(*project);
    }
  }
  scope.everything = false;
  scope.projects = std::move(only);
}

}  // namespace

ChartData draw(View& view, const Subject& subject, const Chart& chart, Timestamp to, const Zone& zone) {
  const auto* of_dora = std::get_if<DoraQuery>(&chart.query);
  ChartData data{.measure = of_dora ? field_of(of_dora->metric) : "count", .warnings = chart.warnings};
  Scope scope = view.resolve(subject, of_dora ? Access::kReporter : Access::kVisitor);
  if (!chart.only_projects.empty()) keep_only(view, chart, scope, data.warnings);
  const Periods periods = Periods::back_from(to, chart.group_by, chart.period_limit, zone);
  data.series = of_dora ? dora_series(view, scope, *of_dora, periods)
                        : issuable_series(view, scope, std::get<IssuablesQuery>(chart.query), periods);
  for (size_t i = 0; i < periods.size(); ++i) data.periods.push_back(periods.date(i));
  return data;
}

}  // namespace spanfold::activity
