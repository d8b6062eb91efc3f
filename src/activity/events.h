#pragma once

#include <string>
#include <vector>

#include "activity/page.h"
#include "activity/view.h"
#include "base/json.h"

// The queries over events. Each gives the items of its route's reply.
namespace spanfold::activity {

// By total descending, then by user.
json::array contributions(View& view, const Subject& subject, Window window);

// The 365 days in `zone` that end with the one that holds the last instant before `to`.
json::array calendar(View& view, int64_t user, const std::string& zone, Timestamp to);

void feed(View& view, const std::vector<int64_t>& users, Page& page);

}  // namespace spanfold::activity
