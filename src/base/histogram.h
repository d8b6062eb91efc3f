#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <numeric>

#include "base/time.h"

namespace spanfold {

// How long something took, in fixed buckets. Not thread-safe.
struct Histogram {
  // Each bucket's inclusive upper bound. One more bucket holds the rest.
  static constexpr std::array kBoundsMs{1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000, 30'000, 60'000};

  std::array<uint64_t, kBoundsMs.size() + 1> counts{};
  Duration sum{};
  Duration longest{};

  void add(Duration time) {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(time).count();
    ++counts[std::ranges::lower_bound(kBoundsMs, milliseconds) - kBoundsMs.begin()];
    sum += time;
    longest = std::max(longest, time);
  }

  uint64_t count() const { return std::reduce(counts.begin(), counts.end()); }

  // A time that at least `percent` of all stayed within.
  Duration bound_of(uint64_t percent) const {
    uint64_t within = 0;
    for (size_t i = 0; i < kBoundsMs.size(); ++i) {
      within += counts[i];
      if (100 * within >= percent * count())
        return std::min<Duration>(longest, std::chrono::milliseconds(kBoundsMs[i]));
    }
    return longest;
  }
};

}  // namespace spanfold
