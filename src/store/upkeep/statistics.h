#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/store.h"

namespace spanfold::store {

// Of all tenants, summed over the shards.
struct Statistics {
  struct Table {
    std::string name;
    uint64_t rows = 0;
    uint64_t parts = 0;
    uint64_t bytes = 0;  // On disk, rollups included.
  };

  struct Rollup {
    std::string name;
    std::string table;
    uint64_t bytes = 0;
    uint64_t days = 0;            // On which its table has rows.
    uint64_t uncovered_days = 0;  // Of those, the ones that are answered from raw rows.
  };

  std::vector<Table> tables;  // Those with rows, largest first.
  std::vector<Rollup> rollups;
  uint64_t disk_free = 0;  // On the shard that has least.
  uint64_t disk_size = 0;  // Of that shard.
};

Statistics read_statistics(Store& store);

}  // namespace spanfold::store
