#include "store/retention.h"

#include <algorithm>
#include <map>

#include "store/catalog.h"

namespace spanfold::store {

Expiry apply_retention(Store& store, Retention retention, Timestamp time) {
  std::map<Day, std::vector<Partition>> days;
  std::map<const engine::Engine*, uint64_t> bytes_by_shard;
  for (const Partition& partition : list_partitions(store.engine())) {
    bytes_by_shard[partition.shard] += partition.bytes;
    if (partition.day != kUndated && partition.day < day_of(time)) days[partition.day].push_back(partition);
  }
  const auto over_limit = [&] {
    return retention.max_disk > 0 &&
           std::ranges::any_of(bytes_by_shard, [&](const auto& shard) { return shard.second > retention.max_disk; });
  };

  Expiry expiry;
  for (const auto& [day, partitions] : days) {
    const Timestamp end(std::chrono::days(day + 1));
    if (time - end < retention.age && !over_limit()) break;
    for (const Partition& partition : partitions) {
      drop_partition(partition);
      bytes_by_shard[partition.shard] -= partition.bytes;
    }
    expiry.dropped.push_back(day);
  }
  expiry.over_limit = over_limit();
  return expiry;
}

}  // namespace spanfold::store
