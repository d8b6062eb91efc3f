#pragma once

#include <functional>
#include <map>
#include <stop_token>

#include "store/store.h"

namespace spanfold::store {

// The chores that keep a store in order, each to be called again and again (app/jobs.cc). They log what they do.
// Different ones may run at the same time.
class Upkeep {
 public:
  // A `max_disk` of 0 is no limit.
  Upkeep(Store& store, uint64_t max_disk) : store_(store), max_disk_(max_disk) {}

  // Checks the last writes of each node that has started since the last call, as it may have lost power.
  void repair(const std::stop_token& stop);
  void expire(const std::stop_token& stop, const std::function<void()>& before_loss);
  void fill_gaps(const std::stop_token& stop);
  void merge(const std::stop_token& stop);

 private:
  Store& store_;
  const uint64_t max_disk_;
  std::map<const engine::Engine*, Timestamp> node_starts_;  // Used by `repair` alone.
  bool over_limit_ = false;                                 // Used by `expire` alone.
  std::map<Day, Timestamp> retry_at_;                       // Used by `fill_gaps` alone.
};

}  // namespace spanfold::store
