#pragma once

#include <string>
#include <vector>

#include "activity/page.h"
#include "activity/periods.h"
#include "activity/view.h"

// Deployments and DORA's four measures. A Scope for these is resolved with Access::kReporter.
namespace spanfold::activity {

using Tiers = std::vector<int16_t>;

// One point for each period, computed from the single deployments, merge requests and incidents.
json::array dora(View& view, const Scope& scope, const Tiers& tiers, const Periods& periods);

// The successful ones, by the time that they finished.
void deployments(View& view, const Scope& scope, const Tiers& tiers, Page& page);

// The projects of `scope` whose name or path is one of `services`, in any case.
Scope projects_of_services(View& view, const Scope& scope, const std::vector<std::string>& services);

}  // namespace spanfold::activity
