#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <thread>

#include "base/periodic.h"
#include "store/store.h"

namespace spanfold::store {

// Looks after a store in the background for as long as it lives: repair after a power cut, retention, backfill, and
// merging closed days. Each has its own thread, so that a long backfill never keeps retention from freeing the disk.
class Upkeep {
 public:
  struct Options {
    uint64_t max_disk = 0;  // 0 is no limit.
    bool backfill = true;
    Duration interval = std::chrono::seconds(5);
  };

  // `after_dropping` is called once retention has deleted rows.
  Upkeep(Store& store, Options options, std::function<void()> after_dropping);

 private:
  void repair(const std::stop_token& stop);
  void expire(const std::stop_token& stop);
  void fill_gaps(const std::stop_token& stop);

  Store& store_;
  const Options options_;
  const std::function<void()> after_dropping_;
  std::map<const engine::Engine*, Timestamp> node_starts_;         // Used by the repair alone.
  bool over_limit_ = false;                                        // Used by retention alone.
  std::map<Day, std::chrono::steady_clock::time_point> retry_at_;  // Used by the backfill alone.

  Periodic repair_;
  Periodic retention_;
  Periodic backfill_;
  Periodic compaction_;
};

}  // namespace spanfold::store
