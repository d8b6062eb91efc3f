#pragma once

#include <atomic>
#include <cstdint>

#include "base/counters.h"
#include "base/error.h"

namespace spanfold::server {

// Bounds the bytes of request bodies that are in memory at once. Thread-safe.
class BodyBudget {
 public:
  // One body's part of the budget.
  class Share {
   public:
    explicit Share(BodyBudget& budget) : budget_(budget) {}
    ~Share() { release(); }
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

    // Throws kOverloaded when the budget has no room.
    void resize(uint64_t bytes) {
      const uint64_t change = bytes - held_;  // Wraps around when shrinking, and so does the sum.
      if (budget_.used_.fetch_add(change) + change > budget_.limit_ && bytes > held_) {
        budget_.used_ -= change;
        record(Counter::kRefusedBodies);
        fail(Fault::kOverloaded, "the server is receiving too much at once: try again shortly");
      }
      held_ = bytes;
    }

    void release() {
      budget_.used_ -= held_;
      held_ = 0;
    }

   private:
    BodyBudget& budget_;
    uint64_t held_ = 0;
  };

  explicit BodyBudget(uint64_t limit) : limit_(limit) {}

  uint64_t limit() const { return limit_; }
  uint64_t used() const { return used_; }

 private:
  const uint64_t limit_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace spanfold::server
