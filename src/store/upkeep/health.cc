#include "store/upkeep/health.h"

#include "base/error.h"
#include "base/log.h"
#include "engine/embedded/disk_reserve.h"
#include "engine/failure.h"
#include "store/catalog.h"

namespace spanfold::store {

std::optional<std::string> Health::failure() const {
  constexpr std::chrono::seconds kLongestSilence(5);
  const std::lock_guard lock(mutex_);
  if (!failure_ && Clock::now() - checked_ > kLongestSilence) return "the store has stopped answering";
  return failure_;
}

void Health::check(const std::stop_token& stop) {
  const engine::Statement free_space{
      .sql = "SELECT max(free_space) FROM system.disks", .workload = engine::Workload::kControl, .cancel = stop};
  std::optional<std::string> failure;
  try {
    // On a cluster, this also fails while no replica can be read.
    uint64_t least = count_of(engine_, free_space);
    for (engine::Engine* shard : engine_.shards()) {
      if (shard != &engine_) least = std::min(least, count_of(*shard, free_space));
    }
    is_full_ = least < engine::DiskReserve::kFloor;
  } catch (const engine::OutOfMemory&) {
    failure.reset();  // It is busy, not gone.
  } catch (const Error& error) {
    if (stop.stop_requested()) return;
    failure = error.what();
  }

  const std::lock_guard lock(mutex_);
  if (failure && !failure_) log::error("the store is down: {}", *failure);
  if (!failure && failure_) log::info("the store is back");
  failure_ = std::move(failure);
  checked_ = Clock::now();
}

}  // namespace spanfold::store
