#include "store/upkeep/compaction.h"

#include <exception>

#include "base/error.h"
#include "base/periodic.h"
#include "store/catalog.h"

namespace spanfold::store {
namespace {

// A few late rows aren't worth rewriting a whole day for. The engine merges their small parts with each other.
bool is_scattered(const Partition& partition) {
  return partition.rows - partition.rows_in_largest_part > partition.rows / 20;
}

// Dropping a day aborts its table's merges, so one that the engine breaks off is begun again.
void merge_partition(const Partition& partition, const std::stop_token& cancel) {
  constexpr int kTries = 4;
  for (int tried = 1;; ++tried) {
    try {
      partition.shard->run({.sql = fmt::format("OPTIMIZE TABLE {} PARTITION ID {{partition:String}}", partition.table),
                            .params = partition.params(),
                            .cancel = cancel});
      return;
    } catch (const Error& error) {
      if (error.fault() != Fault::kUnavailable || tried == kTries || !sleep_for(std::chrono::seconds(1), cancel)) throw;
    }
  }
}

}  // namespace

size_t merge_closed_days(Store& store, Duration quiet, const std::stop_token& cancel) {
  size_t merged = 0;
  std::exception_ptr failure;  // One damaged day must not keep the others from their turn.
  for (const Partition& partition : list_partitions(store.engine())) {
    const bool closed = partition.day != kUndated && partition.day < day_of(now()) && partition.unchanged_for >= quiet;
    if (!closed || !is_scattered(partition)) continue;
    try {
      merge_partition(partition, cancel);
      ++merged;
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return merged;
}

}  // namespace spanfold::store
