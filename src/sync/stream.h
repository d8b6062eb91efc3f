#pragma once

#include <map>
#include <string>
#include <string_view>

#include "activity/layout/tables.h"
#include "sync/postgres.h"

// The table in which the triggers note which rows have changed. Each function needs an open transaction.
namespace spanfold::sync {

// The stream's partitions, which are used in turn.
inline constexpr int kSlots = 3;

// `id`, or `user_id, project_id`, with `prefix` before each name.
std::string key_list(const activity::Table& table, std::string_view prefix = "");

// Waits for any other worker's transaction to end, and keeps them out until this one does.
void take_turn(Postgres& database);

struct Changes {
  size_t count = 0;
  bool truncated = false;
  std::string first_keys;  // Both are PostgreSQL arrays of one length.
  std::string second_keys;
};

// By table, the oldest `limit` changes without the synced mark. They have it once the transaction commits.
std::map<std::string, Changes, std::less<>> take_changes(Postgres& database, size_t limit);

struct Backlog {
  std::map<std::string, int64_t, std::less<>> pending;  // By table. Counting stops at a million in all.
  double oldest_s = 0;
  int64_t stream_bytes = 0;
};
Backlog read_backlog(Postgres& database);

std::string read_mark(Postgres& database);
// Does nothing if an `install` has changed the mark meanwhile.
void move_mark(Postgres& database, const std::string& from, const std::string& to);

// Drops the storage of the partitions that are wholly synced and out of use, and moves on to the next one.
void slide_partitions(Postgres& database);

}  // namespace spanfold::sync
