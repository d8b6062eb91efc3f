#pragma once

#include <chrono>
#include <functional>
#include <map>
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

  std::vector<Day> uncovered_days(std::string_view rollup);
  void invalidate();

 private:
  engine::Engine& engine_;

  std::mutex mutex_;
  std::map<std::string, std::vector<Day>, std::less<>> gaps_;  // By rollup; guarded by mutex_.
  std::chrono::steady_clock::time_point expiry_;               // Guarded by mutex_.
};

}  // namespace spanfold::store
