#pragma once

#include <string>
#include <vector>

#include "activity/layout/tables.h"
#include "base/json_fwd.h"
#include "base/time.h"
#include "sync/source.h"

namespace spanfold::sync {

// A table that is being copied whole.
struct Copy {
  const activity::Table* table;
  Timestamp began;  // A version. At the end, the rows that are older are gone from PostgreSQL.
  Key after;
  uint64_t rows = 0;
};

// A worker's progress. The store keeps it beside the rows, so that both are lost or restored together.
struct Checkpoint {
  // The stream's mark after and before the last batch. The batch's commit comes later, and may never have happened.
  std::string mark;
  std::string previous_mark;
  std::vector<Copy> copies;  // In the order of activity::tables().
  Timestamp kept_before;     // Events from before then may be in the store alone.
  bool replaces = false;     // The copies are the tenant's first, and spare none of the rows that it had.

  // Null gives the checkpoint of an empty store.
  static Checkpoint from_json(const json::value& value);
  json::value to_json() const;

  // Whether the store has every change that the stream has marked as synced.
  bool is_at(std::string_view stream_mark) const { return stream_mark == mark || stream_mark == previous_mark; }
  void begin_copy(const activity::Table& table, Timestamp version);
};

}  // namespace spanfold::sync
