#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/time.h"

namespace spanfold {

// The time axis of a chart: buckets of one length, aligned to the epoch, that cover a window.
// A bucket's number is its start divided by the step.
class Buckets {
 public:
  static constexpr size_t kMost = 20'000;

  // Without a `step`, takes a round one that gives up to about 120 buckets. A step that isn't whole seconds,
  // or that gives more than kMost buckets, is kInvalid.
  explicit Buckets(Window window, std::optional<Duration> step = std::nullopt);

  Duration step() const { return step_; }
  size_t size() const { return size_; }
  Timestamp start(size_t index) const { return Timestamp(step_ * (first_ + static_cast<int64_t>(index))); }
  size_t index_of(int64_t number) const { return static_cast<size_t>(number - first_); }

 private:
  Duration step_;
  int64_t first_ = 0;
  size_t size_ = 0;
};

}  // namespace spanfold
