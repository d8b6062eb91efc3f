#pragma once

#include <string_view>

#include "activity/reports/view.h"

// What the store holds.
namespace spanfold::activity {

struct TableStatus {
  std::string_view name;
  std::optional<uint64_t> rows;  // A viewer is not told.
  TableState state;
};

std::vector<TableStatus> table_status(View& view);

// A group or a project with its full path, or a user with their username.
struct Entry {
  int64_t id = 0;
  std::string handle;
  std::string name;
};

struct Places {
  std::vector<Entry> groups;
  std::vector<Entry> projects;
};

// The first `limit` of each, by full path, that hold `text` in it or in their name.
// A viewer gets what they may read, and the groups above it.
Places search_directory(View& view, std::string_view text, size_t limit);

// The first `limit` by username. Someone who isn't signed in gets none.
std::vector<Entry> search_users(View& view, std::string_view text, size_t limit);

}  // namespace spanfold::activity
