#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "engine/engine.h"

namespace spanfold::store {

// Whether the store can be used. Thread-safe.
class Health {
 public:
  explicit Health(engine::Engine& engine) : engine_(engine) {}

  // Asks every shard whether it is there, and logs each change. Call it every second.
  void check(const std::stop_token& stop);

  // Why the store can't be used, if so. It never waits.
  std::optional<std::string> failure() const;
  // Whether some shard has too little room to take writes.
  bool is_full() const { return is_full_; }

 private:
  using Clock = std::chrono::steady_clock;

  engine::Engine& engine_;
  std::atomic<bool> is_full_ = false;
  mutable std::mutex mutex_;
  std::optional<std::string> failure_;        // Guarded by mutex_.
  Clock::time_point checked_ = Clock::now();  // Guarded by mutex_.
};

}  // namespace spanfold::store
