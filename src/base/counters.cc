#include "base/counters.h"

#include <mutex>

namespace spanfold {
namespace {

std::mutex totals_mutex;
Tally totals;

}  // namespace

uint64_t Tally::total(std::string_view metric) const {
  uint64_t sum = 0;
  for (const CounterInfo& info : kCounters) {
    if (info.metric == metric) sum += (*this)[info.counter];
  }
  return sum;
}

Tally& Tally::operator+=(const Tally& other) {
  for (size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  return *this;
}

void record(const Tally& tally) {
  const std::lock_guard lock(totals_mutex);
  totals += tally;
}

void record(Counter counter, uint64_t amount) {
  const std::lock_guard lock(totals_mutex);
  totals.add(counter, amount);
}

Tally recorded() {
  const std::lock_guard lock(totals_mutex);
  return totals;
}

}  // namespace spanfold
