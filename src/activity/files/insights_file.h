#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "activity/reports/periods.h"

// GitLab's `insights.yml`.
namespace spanfold::activity {

struct IssuablesQuery {
  bool merge_requests = false;   // Else issues.
  std::optional<int16_t> state;  // Without one, every state.
  std::vector<std::string> filter_labels;
  std::vector<std::string> collection_labels;
  std::string period_field;  // created_at, closed_at or merged_at.
};

struct DoraQuery {
  std::string metric;  // deployment_frequency, lead_time_for_changes, time_to_restore_service or change_failure_rate.
  std::vector<int16_t> tiers;
};

// Something in the file that doesn't do what it seems to.
struct Warning {
  int line = 0;
  std::string message;

  auto operator<=>(const Warning&) const = default;
};
using Warnings = std::vector<Warning>;

struct Chart {
  std::string title;
  std::string description;
  std::string type;
  std::vector<std::string> only_projects;  // Ids or full paths. Without any, every project.
  int projects_line = 0;
  Interval group_by = Interval::kAll;
  int period_limit = 1;
  std::variant<IssuablesQuery, DoraQuery> query;
  Warnings warnings;
};

struct Report {
  std::string key;
  std::string title;
  std::vector<Chart> charts;
};

struct InsightsFile {
  std::vector<Report> reports;  // In the file's order, with GitLab's defaults filled in.
  Warnings warnings;            // Those that belong to no chart in `reports`.
};

// What can't be drawn is left out, with a warning. Throws kInvalid, with the line, if that is all; or kTooLarge.
InsightsFile read_insights_file(std::string_view yaml);

}  // namespace spanfold::activity
