#include "model/buckets.h"

#include <array>

#include "base/error.h"

namespace spanfold {
namespace {

using namespace std::chrono_literals;

Duration round_step(Duration length) {
  constexpr int kAim = 120;
  constexpr Duration kDay = 24h;
  constexpr auto kSteps = std::to_array<Duration>(
      {1s, 2s, 5s, 10s, 15s, 30s, 1min, 5min, 10min, 15min, 30min, 1h, 2h, 3h, 6h, 12h, kDay, 7 * kDay, 30 * kDay});
  for (const Duration step : kSteps) {
    if (length / kAim <= step) return step;
  }
  return 365 * kDay;
}

}  // namespace

Buckets::Buckets(Window window, std::optional<Duration> step) : step_(step.value_or(round_step(window.length()))) {
  if (step_ < 1s || step_ % 1s != 0s) fail(Fault::kInvalid, "step must be a whole number of seconds, such as 5m");
  if (window.empty()) return;
  first_ = window.from.time_since_epoch() / step_;
  size_ = index_of((window.to - 1ns).time_since_epoch() / step_) + 1;
  if (size_ > kMost) {
    fail(Fault::kInvalid, "step gives {} points, and the limit is {}: lengthen it, or narrow the window", size_, kMost);
  }
}

}  // namespace spanfold
