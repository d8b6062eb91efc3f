#include "activity/files/insights_file.h"

#include <algorithm>
#include <ranges>
#include <set>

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

using Keys = std::set<std::string_view>;

void check_repeats(const Mapping& mapping, Warnings& warnings) {
  for (const auto& [key, value, line] : mapping.repeats())
    warnings.push_back({line, excerpt(key) + " is given twice, and only the first counts"});
}

void check_keys(const Mapping& mapping, const Keys& known, Warnings& warnings) {
  for (const auto& [key, value, line] : mapping.entries()) {
    if (!known.contains(key) && !key.starts_with('.'))
      warnings.push_back(
          {line, fmt::format("{} has no effect here, where the keys are {}", excerpt(key), fmt::join(known, ", "))});
  }
  check_repeats(mapping, warnings);
}

IssuablesQuery read_issuables(const Mapping& params) {
  const std::string type = params.choice("issuable_type", {"issue", "merge_request", "issues", "merge_requests"});
  const std::string state =
      params.choice("issuable_state", {"opened", "open", "closed", "merged", "locked", "all"}, "opened");
  const std::string usual_field = state == "closed" || state == "merged" ? state + "_at" : "created_at";
  IssuablesQuery query{
      .merge_requests = type.starts_with("merge_request"),
      .state = code_named(states(), state == "open" ? "opened" : state),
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

void read_only_projects(const Mapping& written, Chart& chart) {
  if (written.find("projects") == nullptr) return;
  const Mapping projects(written.get("projects"), "projects");
  check_keys(projects, {"only"}, chart.warnings);
  chart.only_projects = projects.list("only");
  if (!chart.only_projects.empty()) chart.projects_line = formats::yaml::line_of(projects.get("only"));
}

void read_query(const Mapping& query, Chart& chart) {
  const bool dora = query.choice("data_source", {"issuables", "dora"}, "issuables") == "dora";
  Keys known = dora ? Keys{"metric", "environment_tiers"}
                    : Keys{"issuable_type", "issuable_state", "filter_labels", "collection_labels", "period_field"};
  known.insert({"group_by", "period_limit"});
  // In the older form the query is its own parameters.
  const bool is_flat = query.find("params") == nullptr;
  is_flat ? known.insert({"data_source", "params"}) : check_keys(query, {"data_source", "params"}, chart.warnings);
  const Mapping params(is_flat ? query.node() : query.get("params"), "the query");
  check_keys(params, known, chart.warnings);
  if (dora) {
    chart.query = read_dora(params);
  } else {
    chart.query = read_issuables(params);
  }
  read_periods(params, dora, chart);
}

Chart read_chart(const Mapping& written, const Mapping& report) {
  Chart chart{.title = written.text("title"),
              .description = written.text("description"),
              .type = written.choice("type", {"bar", "line", "stacked-bar", "pie"})};
  if (chart.type == "pie") chart.type = "bar";
  check_keys(written, {"title", "description", "type", "query", "projects"}, chart.warnings);
  read_only_projects(written.find("projects") != nullptr ? written : report, chart);
  read_query(Mapping(written.get("query"), "the query"), chart);
  return chart;
}

size_t count_values(const Chart& chart) {
  const auto* issuables = std::get_if<IssuablesQuery>(&chart.query);
  return static_cast<size_t>(chart.period_limit) * (1 + (issuables ? issuables->collection_labels.size() : 0));
}

class InsightsReader {
 public:
  InsightsFile read(const Mapping& written) && {
    check_repeats(written, file_.warnings);
    for (const Mapping::Entry& entry : written.entries()) {
      if (!entry.key.starts_with('.')) or_leave_out("this report", [&] { read_report(entry); });
      if (charts_ > kMostCharts) refuse(entry.value, "the file has more than {} charts", kMostCharts);
      if (values_ > kMostValues) refuse(entry.value, "the charts have more than {} values in all", kMostValues);
    }
    if (values_ == 0 && first_fault_) fail(Fault::kInvalid, "{}", *first_fault_);
    return std::move(file_);
  }

 private:
  void read_report(const Mapping::Entry& entry) {
    const Mapping written(entry.value, "the report " + excerpt(entry.key));
    check_keys(written, {"title", "charts", "projects"}, file_.warnings);
    if (!written.get("charts").IsSequence()) refuse(written.get("charts"), "charts must be a list");
    Report& report = file_.reports.emplace_back(Report{.key = entry.key, .title = written.text("title", entry.key)});
    for (const YAML::Node& chart : written.get("charts")) {
      if (++charts_ > kMostCharts) return;
      or_leave_out("this chart", [&] {
        values_ += count_values(report.charts.emplace_back(read_chart(Mapping(chart, "the chart"), written)));
      });
    }
  }

  void or_leave_out(std::string_view what, const auto& read) {
    try {
      read();
    } catch (const formats::yaml::Refusal& refusal) {
      if (!first_fault_) first_fault_ = refusal.what();
      file_.warnings.push_back({refusal.line(), fmt::format("{} is left out: {}", what, refusal.problem())});
    }
  }

  InsightsFile file_;
  std::optional<std::string> first_fault_;
  size_t charts_ = 0;
  size_t values_ = 0;
};

}  // namespace

InsightsFile read_insights_file(std::string_view yaml) {
  return InsightsReader().read(Mapping(formats::yaml::load(yaml), "insights.yml"));
}

}  // namespace spanfold::activity
