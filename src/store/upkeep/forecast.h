#pragma once

#include <optional>

#include "store/store.h"

namespace spanfold::store {

// Of the shard with least room.
struct Forecast {
  uint64_t bytes_per_day = 0;
  uint64_t free_bytes = 0;
  std::optional<Day> full_on;  // None if retention or `max_disk` makes room in time.
};

// At the rate of the last seven days. A `max_disk` of 0 is no limit.
Forecast forecast_disk(Store& store, uint64_t max_disk, Timestamp time = now());

}  // namespace spanfold::store
