#pragma once

#include <vector>

#include "activity/layout/rows.h"
#include "base/time.h"

namespace spanfold::demo {

// The year before `end` in the GitLab of the shop's engineers: a project for each service, with its issues, merge
// requests, deployments and incidents. One Rows for each of activity::tables(), in that order.
// A day's work follows from its date alone, so storing a later call's rows only brings the store up to date.
std::vector<activity::Rows> engineering_activity(Timestamp end);

}  // namespace spanfold::demo
