#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spanfold {

using Duration = std::chrono::nanoseconds;
using Timestamp = std::chrono::sys_time<Duration>;

// The time of day, for everything but measuring how long something takes.
Timestamp now();
// For tests: makes `now` run this far ahead of the system's clock, in the whole process.
void set_clock_ahead(Duration offset);
constexpr Timestamp from_unix_nanos(int64_t nanos) { return Timestamp(Duration(nanos)); }
constexpr int64_t unix_nanos(Timestamp time) { return time.time_since_epoch().count(); }

// Whole minutes since the epoch: the unit of every time bucket in the store.
constexpr uint32_t minute_of(Timestamp time) {
  return static_cast<uint32_t>(std::chrono::floor<std::chrono::minutes>(time).time_since_epoch().count());
}
constexpr Timestamp start_of_minute(uint32_t minute) { return Timestamp(std::chrono::minutes(minute)); }

// The latest multiple of `step` since the epoch that is not after `time`.
constexpr Timestamp align_down(Timestamp time, Duration step) { return time - time.time_since_epoch() % step; }

// The times that Spanfold deals in: 1970 to 2200, which leaves room to round up without overflow.
inline constexpr Timestamp kEarliest{};
inline constexpr Timestamp kLatest = std::chrono::sys_days(std::chrono::year(2200) / 1 / 1);

// The half-open range [from, to).
struct Window {
  Timestamp from = kEarliest;
  Timestamp to = kLatest;

  bool empty() const { return from >= to; }
  bool contains(Timestamp time) const { return from <= time && time < to; }
  Duration length() const { return to - from; }
  bool operator==(const Window&) const = default;
};

// RFC 3339 in UTC with nine decimals.
std::string format_time(Timestamp time);
// Three significant digits and a unit, for people: `1.25s`, `340µs`.
std::string format_duration(Duration duration);

// One or more numbers with a unit each, from `ns` to `w`: `250ms`, `1.5s`, `1h30m`. Exact to the nanosecond.
std::optional<Duration> parse_duration(std::string_view text);
// ISO 8601 and its looser forms, year first. They may lack the clock, the seconds and the zone, which is then UTC.
struct CalendarTime {
  Timestamp time;        // Clamped to [kEarliest, kLatest].
  int year = 0;          // As written.
  bool is_exact = true;  // A date or RFC 3339, with every digit and any clock's zone.
};
std::optional<CalendarTime> parse_calendar_time(std::string_view text);

// RFC 3339, a date (00:00 UTC), Unix seconds, `now`, or `now` and a signed duration.
// The result is clamped to [kEarliest, kLatest].
std::optional<Timestamp> parse_time(std::string_view text, Timestamp now);

}  // namespace spanfold
