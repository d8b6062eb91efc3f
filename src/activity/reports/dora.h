#pragma once

#include <string>
#include <vector>

#include "activity/reports/page.h"
#include "activity/reports/periods.h"
#include "activity/reports/view.h"

// Deployments and DORA's four measures. A Scope for these is resolved with Access::kReporter.
namespace spanfold::activity {

using Tiers = std::vector<int16_t>;

struct DoraPoint {
  std::string date;
  uint64_t deployments = 0;
  uint64_t incidents = 0;
  double deployment_frequency = 0;  // A day.
  std::optional<double> lead_time_s;
  std::optional<double> time_to_restore_s;
  std::optional<double> change_failure_rate;
};

// One point for each period, computed from the single deployments, merge requests and incidents.
std::vector<DoraPoint> dora(View& view, const Scope& scope, const Tiers& tiers, const Periods& periods);

struct Deployment {
  int64_t id = 0;
  Timestamp time;
  int64_t project_id = 0;
  std::string project;
  std::string environment;
  std::string ref;
  std::string sha;
  std::string version;
  std::vector<int64_t> merge_request_ids;
};

// The successful ones, by the time that they finished. With `services`, those that name one of them, in any case, or
// that name none and are of a project with such a name or path.
void deployments(View& view, const Scope& scope, const Tiers& tiers, std::vector<std::string> services,
                 Page<Deployment>& page);

}  // namespace spanfold::activity
