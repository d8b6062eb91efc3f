#pragma once

#include <span>

#include "activity/insights_file.h"
#include "activity/view.h"

namespace spanfold::activity {

// The reports with their charts' values. Periods count back from the one that holds `to`, and end at `to`.
json::array insights(View& view, const Subject& subject, std::span<const Report> reports, Timestamp to);

}  // namespace spanfold::activity
