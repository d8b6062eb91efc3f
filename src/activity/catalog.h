#pragma once

#include <string_view>

#include "activity/view.h"

// What the store holds.
namespace spanfold::activity {

// Each table's size and freshness. A viewer is not told the sizes.
json::array table_status(View& view);

// `{groups, projects}`: the first `limit` of each, by full path, that hold `text` in it or in their name.
// A viewer gets what they may read, and the groups above it.
json::object search_directory(View& view, std::string_view text, size_t limit);

// The first `limit` by username. Someone who isn't signed in gets none.
json::array search_users(View& view, std::string_view text, size_t limit);

}  // namespace spanfold::activity
