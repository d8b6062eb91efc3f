#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace date {
class time_zone;
}

namespace spanfold::activity {

// Where days begin and end.
class Zone {
 public:
  // Throws kInvalid.
  explicit Zone(const std::string& name = "UTC");

  // What a clock there shows, as if it were UTC.
  Timestamp clock_at(Timestamp time) const;
  std::chrono::sys_days day_of(Timestamp time) const { return std::chrono::floor<std::chrono::days>(clock_at(time)); }
  Timestamp start_of(std::chrono::sys_days day) const;

 private:
  const date::time_zone* zone_;
};

// Weeks start on Monday.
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
  static Periods over(Window window, Interval interval, const Zone& zone);
  // The period that holds `to` and those before it, `count` in all, as far as 1970.
  static Periods back_from(Timestamp to, Interval interval, int count, const Zone& zone);

  Window window() const { return window_; }
  // Ascending. The first may be before the window.
  const std::vector<Timestamp>& starts() const { return starts_; }
  size_t size() const { return starts_.size(); }

  // The number of the period that starts at `start`.
  size_t index_of(Timestamp start) const;
  std::string date(size_t index) const;
  // The period's days inside the window. A day that has begun counts as one, and one that is still to come as none.
  int64_t days(size_t index) const;

 private:
  Zone zone_;
  Window window_;
  std::vector<Timestamp> starts_;
};

}  // namespace spanfold::activity
