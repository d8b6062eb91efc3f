#pragma once

#include <chrono>
#include <cstdint>

#include "base/time.h"

namespace spanfold::store {

// A partition: days since the epoch, as ClickHouse's Date.
using Day = uint16_t;

constexpr Day day_of(Timestamp time) {
  return static_cast<Day>(std::chrono::floor<std::chrono::days>(time).time_since_epoch().count());
}

constexpr Timestamp start_of_day(Day day) { return Timestamp(std::chrono::days(day)); }

// A day goes once its end is `retention` in the past.
constexpr bool is_expired(Day day, Duration retention, Timestamp time) {
  return time - start_of_day(day) - std::chrono::days(1) >= retention;
}

// Where a row goes. One that is already past the retention is kept from its arrival on.
constexpr Day partition_of(Timestamp time, Timestamp arrival, Duration retention) {
  return day_of(arrival - time > retention ? arrival : time);
}

}  // namespace spanfold::store
