#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "store/day.h"

namespace spanfold::store {

// Knows the days for which a rollup must not be read, because some part lacks it or has it broken. Thread-safe.
//
// Inserts and merges never open a gap, so the answer is kept for a few seconds. Only schema changes and failed reads
// do, and whoever sees one calls `invalidate`.
class Coverage {
 public:
  explicit Coverage(engine::Engine& engine) : engine_(engine) {}

  // If it has to ask the engine, it does so within the caller's limits.
  std::vector<Day> uncovered_days(std::string_view rollup, engine::Workload workload = engine::Workload::kControl,
                                  const std::stop_token& cancel = {});
  void invalidate();

 private:
  using Gaps = std::map<std::string, std::vector<Day>, std::less<>>;  // By rollup.

  std::shared_ptr<const Gaps> current_gaps(engine::Workload workload, const std::stop_token& cancel);

  engine::Engine& engine_;
  // Guarded by mutex_, which is never held while the engine is asked.
  std::mutex mutex_;
  std::shared_ptr<const Gaps> gaps_;
  std::chrono::steady_clock::time_point expiry_;
  uint64_t invalidations_ = 0;
};

}  // namespace spanfold::store
