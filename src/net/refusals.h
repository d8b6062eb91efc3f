#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "model/tenant.h"

namespace spanfold::net {

// Telemetry that was turned away. Its sender often tells nobody, so the status page does.
struct Refusal {
  std::optional<Tenant> tenant;  // Nothing when the request didn't show whose it was.
  std::string route;             // The method and the path; empty for what was not HTTP.
  unsigned status = 0;
  std::string reason;
  Timestamp time;  // Of the latest.
  uint64_t count = 1;

  std::string_view fix() const;
};

// The latest refusals, with equal ones counted together. Thread-safe.
class Refusals {
 public:
  void add(Refusal refusal);
  std::vector<Refusal> newest_first() const;

 private:
  mutable std::mutex mutex_;
  std::deque<Refusal> newest_first_;
};

}  // namespace spanfold::net
