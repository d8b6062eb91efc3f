#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace spanfold::activity {

// In UTC. Weeks start on Monday.
enum class Interval { kDay, kWeek, kMonth, kAll };

std::optional<Interval> parse_interval(std::string_view name);
std::string_view name_of(Interval interval);

// `2025-03-31`.
std::string format_date(std::chrono::sys_days day);

// Counted from January 1970.
uint16_t month_of(Timestamp time);

// A window cut at the calendar's boundaries.
class Periods {
 public:
  // Every period that the window touches.
  static Periods over(Window window, Interval interval);
  // The period that holds `to` and those before it, `count` in all, as far as 1970.
  static Periods back_from(Timestamp to, Interval interval, int count);

  Window window() const { return window_; }
  // Ascending. The first may be before the window.
  const std::vector<Timestamp>& starts() const { return starts_; }
  size_t size() const { return starts_.size(); }

  // The number of the period that starts at `start`.
  size_t index_of(Timestamp start) const;
  std::string date(size_t index) const;
  // The period's days inside the window. A day that has begun counts as one.
  int64_t days(size_t index) const;

 private:
  Window window_;
  std::vector<Timestamp> starts_;
};

}  // namespace spanfold::activity
