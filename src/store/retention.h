#pragma once

#include <cstdint>
#include <vector>

#include "store/store.h"

namespace spanfold::store {

struct Retention {
  Duration age = Duration::max();
  uint64_t max_disk = 0;  // For each shard. 0 is no limit.
};

struct Expiry {
  std::vector<Day> dropped;
  bool over_limit = false;  // What may not be dropped is larger than `max_disk`.
};

// Drops the days that ended `age` or more before `time`, and then the oldest until the rest fits in `max_disk`.
// A day goes from every table and shard, each rollup in one step with its rows. Today and undated rows always stay.
Expiry apply_retention(Store& store, Retention retention, Timestamp time = now());

}  // namespace spanfold::store
