#pragma once

#include <string>
#include <vector>

#include "activity/layout/tables.h"
#include "base/time.h"
#include "sync/postgres.h"
#include "sync/stream.h"

// Reads the application's tables as they are now, in the form that the rows route takes.
namespace spanfold::sync {

using Key = std::vector<int64_t>;

struct Batch {
  std::string columns;              // Separated by commas.
  std::vector<std::string> pieces;  // CSV without a header, each small enough for one request.
  size_t rows = 0;
  Key last_key;
};

// The first `limit` rows by key that come after `after`, which is empty for the start.
Batch read_next_rows(Postgres& database, const activity::Table& table, const Key& after, size_t limit);

// The row of each changed key, or its deletion if there is none.
Batch read_changed_rows(Postgres& database, const activity::Table& table, const Changes& changes);

// The present if there is none.
Timestamp oldest_event(Postgres& database);

// How far `key` is through the table's range of keys, from 0 to 1.
double fraction_before(Postgres& database, const activity::Table& table, const Key& key);

}  // namespace spanfold::sync
