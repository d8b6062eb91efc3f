#pragma once

#include <map>
#include <span>
#include <stop_token>
#include <vector>

#include "store/catalog.h"
#include "store/store.h"
#include "store/upkeep/finding.h"

namespace spanfold::store {

struct VerifyOptions {
  // Rebuilds the rollups that are wrong, and sets damaged parts aside so that the rest can be read.
  bool repair = false;
  std::stop_token cancel;
};

// The days that there is something to verify on, oldest first. The first may be kUndated (catalog.h).
std::vector<Day> stored_days(Store& store);

// Checks a day's files, on every replica, against their checksums, and each rollup against the raw rows, while ingest
// goes on. A rollup that is found wrong is not read for that day until it is repaired. One that awaits its backfill is
// no fault.
Findings verify(Store& store, Day day, const VerifyOptions& options = {});
// The same for several days, which is much quicker for small ones.
std::map<Day, Findings> verify_days(Store& store, std::span<const Day> days, const VerifyOptions& options = {});

}  // namespace spanfold::store
