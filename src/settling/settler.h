#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <stop_token>

#include "errors/layout/reports.h"

namespace spanfold::settling {

struct Outcome;

// Judges errors by their traces, soon after either has arrived. Each report is stored as it comes, so nothing is lost
// by a crash: a new Settler goes over the latest arrivals again. Thread-safe.
class Settler {
 public:
  explicit Settler(store::Store& store) : store_(store) {}

  // Call it every second or two. It rests after hard work, for up to eight seconds.
  void run(const std::stop_token& stop);

 private:
  using Clock = std::chrono::steady_clock;

  // A trace that lacks spans above one of its errors.
  struct Watch {
    Timestamp time;  // Of that error.
    Clock::time_point due;
    Clock::time_point until;
  };
  using Watches = std::map<TraceId, Watch>;

  void watch_new(store::Reader& reader, const std::map<int64_t, uint64_t>& arrivals, Clock::time_point time);
  void judge_due(store::Reader& reader, Clock::time_point time, Outcome& outcome) const;
  void postpone_due(Clock::time_point time, const Outcome& outcome);

  store::Store& store_;
  std::mutex mutex_;  // Held for a whole run.
  errors::Arrivals seen_;
  std::map<Tenant, Watches> watches_;
  Timestamp since_;
  Clock::time_point rests_until_;
};

}  // namespace spanfold::settling
