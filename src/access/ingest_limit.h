#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>

#include "model/tenant.h"

namespace spanfold::access {

// Holds each tenant to a number of bytes a second. A request of any size may pass, and then has to be paid off, so the
// limit is never too low for a sender's batches. Thread-safe.
class IngestLimit {
 public:
  using Clock = std::chrono::steady_clock;

  // 0 means no limit.
  explicit IngestLimit(uint64_t bytes_per_second) : rate_(bytes_per_second) {}

  uint64_t rate() const { return rate_; }

  // How long the tenant must wait before it sends again. That is zero until it is a second ahead of its rate.
  std::chrono::seconds pause_for(const Tenant& tenant, Clock::time_point time = Clock::now()) const;
  void charge(const Tenant& tenant, uint64_t bytes, Clock::time_point time = Clock::now());

 private:
  const uint64_t rate_;
  mutable std::mutex mutex_;
  std::map<Tenant, Clock::time_point> paid_off_;  // Only tenants in debt; guarded by mutex_.
};

struct IngestLimits {
  IngestLimit all;
  IngestLimit browsers;  // For what is sent with tokens that anyone can read in a page.
};

}  // namespace spanfold::access
