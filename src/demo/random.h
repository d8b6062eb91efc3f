#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>

#include "base/ids.h"
#include "base/time.h"

namespace spanfold::demo {

// SplitMix64. The standard library's distributions differ between its makers, and a seed must mean one thing.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint64_t below(uint64_t bound) { return static_cast<uint64_t>((Uint128{next()} * bound) >> 64); }
  // In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  const auto& pick(const auto& items) { return items[below(std::size(items))]; }

  // Skewed as latencies are: mostly within half and twice the median, and one time in fifty far above.
  Duration around(Duration median) {
    double exponent = fraction();
    exponent -= fraction();
    if (chance(0.02)) exponent += 2 * fraction();
    return std::chrono::duration_cast<Duration>(median * std::exp(exponent));
  }

 private:
  uint64_t state_;
};

}  // namespace spanfold::demo
