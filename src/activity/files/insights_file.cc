#include "activity/files/insights_file.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "activity/layout/tables.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/yaml.h"

namespace spanfold::activity {
namespace {

using formats::yaml::Mapping;
using formats::yaml::refuse;

constexpr size_t kMostCharts = 300;
constexpr int kMostPeriods = 4000;
constexpr size_t kMostValues = 1'000'000;

IssuablesQuery read_issuables(const Mapping& params) {
  const std::string type = params.choice("issuable_type", {"issue", "merge_request", "issues", "merge_requests"});
  const std::string state = params.choice("issuable_state", {"opened", "closed", "merged", "locked", "all"}, "opened");
  const std::string usual_field = state == "closed" || state == "merged" ? state + "_at" : "created_at";
  IssuablesQuery query{
      .merge_requests = type.starts_with("merge_request"),
      .state = code_named(states(), state),
      .filter_labels = params.list("filter_labels"),
      .collection_labels = params.list("collection_labels"),
      .period_field = params.choice("period_field", {"created_at", "closed_at", "merged_at"}, usual_field),
  };
  if (query.period_field == "merged_at" && !query.merge_requests) {
    refuse(params.node(), "issues are never merged: use issuable_type merge_request, or another state or period_field");
  }
  return query;
}

DoraQuery read_dora(const Mapping& params) {
  DoraQuery query{
      .metric = params.choice(
          "metric", {"deployment_frequency", "lead_time_for_changes", "time_to_restore_service", "change_failure_rate"},
          "deployment_frequency")};
  for (const std::string& name : params.list("environment_tiers")) {
    const auto tier = code_named(tiers(), name);
    if (!tier) {
      refuse(params.get("environment_tiers"), "environment_tiers has {}, but the tiers are {}", excerpt(name),
             fmt::join(std::views::transform(tiers(), &Code::name), ", "));
    }
    query.tiers.push_back(*tier);
  }
  if (query.tiers.empty()) query.tiers.push_back(kProduction);
  return query;
}

void read_periods(const Mapping& params, bool dora, Chart& chart) {
  const std::string unit =
      params.choice("group_by", {"day", "week", "month", "days", "weeks", "months"}, dora ? "day" : "all");
  chart.group_by = *parse_interval(unit.substr(0, unit.find('s')));
  const std::string_view usual = dora ? "15" : unit.starts_with("day") ? "30" : unit.starts_with("week") ? "4" : "12";
  const std::string limit = params.text("period_limit", usual);
  chart.period_limit = parse_number<int>(limit).value_or(0);
  if (chart.period_limit < 1 || chart.period_limit > kMostPeriods) {
    refuse(params.get("period_limit"), "period_limit is {}, but must be from 1 to {}", excerpt(limit), kMostPeriods);
  }
}

std::vector<std::string> read_only_projects(const Mapping& written) {
  const YAML::Node* projects = written.find("projects");
  return projects ? Mapping(*projects, "projects").list("only") : std::vector<std::string>();
}

Chart read_chart(const Mapping& written, const Mapping& report) {
  Chart chart{
      .title = written.text("title"),
      .description = written.text("description"),
      .type = written.choice("type", {"bar", "line", "stacked-bar"}),
      .only_projects = read_only_projects(written.find("projects") ? written : report),
  };
  const Mapping query(written.get("query"), "the query");
  const bool dora = query.choice("data_source", {"issuables", "dora"}, "issuables") == "dora";
  // In the older form the query is its own parameters.
  const Mapping params(query.find("params") ? query.get("params") : query.node(), "the query");
  if (dora) {
    chart.query = read_dora(params);
  } else {
    chart.query = read_issuables(params);
  }
  read_periods(params, dora, chart);
  return chart;
}

size_t count_values(const Chart& chart) {
  const auto* issuables = std::get_if<IssuablesQuery>(&chart.query);
  return static_cast<size_t>(chart.period_limit) * (1 + (issuables ? issuables->collection_labels.size() : 0));
}

}  // namespace

std::vector<Report> read_insights_file(std::string_view yaml) {
  const Mapping file(formats::yaml::load(yaml), "insights.yml");
  std::vector<Report> reports;
  size_t charts = 0;
  size_t values = 0;
  for (const auto& [key, node, line] : file.entries()) {
    if (key.starts_with('.')) continue;
    const Mapping written(node, "the report " + excerpt(key));
    Report& report = reports.emplace_back(Report{.key = key, .title = written.text("title", key)});
    if (!written.get("charts").IsSequence()) refuse(written.get("charts"), "charts must be a list");
    for (const YAML::Node& chart : written.get("charts")) {
      if (++charts > kMostCharts) refuse(chart, "the file has more than {} charts", kMostCharts);
      values += count_values(report.charts.emplace_back(read_chart(Mapping(chart, "the chart"), written)));
      if (values > kMostValues) refuse(chart, "the charts have more than {} values in all", kMostValues);
    }
  }
  return reports;
}

}  // namespace spanfold::activity
