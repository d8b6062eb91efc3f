#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/tenant.h"
#include "store/store.h"

namespace spanfold::store {

struct Retention {
  Duration age = Duration::max();
  uint64_t max_disk = 0;  // For each shard. 0 is no limit.
  RetentionOverrides own;
  std::function<void()> before_loss = [] {};  // Called once, before the first rows go.
};

// One tenant's rows of one table whose times are over an hour ahead, or were past the retention when they arrived.
struct Misdated {
  Tenant tenant;
  std::string_view table;
  uint64_t rows = 0;
};

struct Expiry {
  std::vector<Day> dropped;
  std::vector<Misdated> misdated;                              // Those that were deleted.
  std::vector<std::pair<std::string, Day>> dropped_for_space;  // Days of one table each.
  bool over_limit = false;                                     // What may not be dropped is larger than `max_disk`.
};

// Drops the days that ended `age` or more before `time`. Then, until the rest fits in `max_disk`, drops expendable
// days, deletes misdated rows, starting with the tenant that has the most, and last the oldest days. So a wrong clock
// costs nobody their history. A day goes from every shard, each rollup in one step with its rows. Today and undated
// rows always stay.
Expiry apply_retention(Store& store, const Retention& retention, Timestamp time = now(),
                       const std::stop_token& cancel = {});

}  // namespace spanfold::store
