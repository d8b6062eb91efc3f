#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/counters.h"
#include "base/error.h"
#include "net/request.h"

namespace spanfold::net {

// Bounds the bytes of bodies that are in memory at once. Thread-safe.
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
        fail(Fault::kOverloaded, "the server is handling too much at once: try again shortly");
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

// How the memory of the process is shared out to the stages of a request.
class Budgets {
  // The engine's library, what it holds between requests, and what it has freed but not yet given back.
  static constexpr uint64_t kBaseMemory = 368 * kMiB;
  // The densest bodies take 25 times their size on the way into the store: millions of empty spans, for one.
  static constexpr uint64_t kMostGrowth = 26;
  static constexpr uint64_t kMemoryPerQuery = 208 * kMiB;

 public:
  // `memory` is at least 512 MiB.
  explicit Budgets(uint64_t memory)
      : largest_body(std::min(kLargestBody, (memory - kBaseMemory) / kMostGrowth / kMiB * kMiB)),
        connections(memory / (512 * kKiB)),
        queries(std::max<uint64_t>(2, (memory - kBaseMemory) / kMemoryPerQuery)),
        arriving(std::max(2 * largest_body, memory / 32)),
        working(std::max(largest_body + largest_body / 4, (memory - kBaseMemory) / kMostGrowth)),
        leaving((memory - kBaseMemory) / 7) {}

  const uint64_t largest_body;
  const uint64_t connections;
  const uint64_t queries;  // That run at once.
  BodyBudget arriving;     // Requests, from their first byte until they are decoded.
  BodyBudget working;      // Requests, from their decoding until their answer.
  BodyBudget leaving;      // Replies that their callers have yet to read.
};

}  // namespace spanfold::net
