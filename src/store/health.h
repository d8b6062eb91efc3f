#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "base/periodic.h"
#include "engine/engine.h"

namespace spanfold::store {

// Asks every shard each second whether it is there, and logs each change. Thread-safe.
class Health {
 public:
  explicit Health(engine::Engine& engine) : engine_(engine) {}

  // Why the store can't be used, if so. It never waits.
  std::optional<std::string> failure() const;
  // Whether some shard has too little room to take writes.
  bool is_full() const { return is_full_; }

 private:
  using Clock = std::chrono::steady_clock;

  void check(const std::stop_token& stop);

  engine::Engine& engine_;
  std::atomic<bool> is_full_ = false;
  mutable std::mutex mutex_;
  std::optional<std::string> failure_;        // Guarded by mutex_.
  Clock::time_point checked_ = Clock::now();  // Guarded by mutex_.
  Periodic checking_{"checking the store", std::chrono::seconds(1),
                     [this](const std::stop_token& stop) { check(stop); }};
};

}  // namespace spanfold::store
