#include "activity/reports/periods.h"

#include <algorithm>
#include <array>
#include <utility>

#include <date/tz.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 4> kIntervalNames{"day", "week", "month", "all"};

// The start of the period that is `shift` periods after the one that holds `time`.
Timestamp period_start(Timestamp time, Interval interval, int shift, const Zone& zone) {
  const chrono::sys_days day = zone.day_of(time);
  const chrono::year_month_day date(day);
  switch (interval) {
    case Interval::kDay:
      return zone.start_of(day + chrono::days(shift));
    case Interval::kWeek:
      return zone.start_of(day - (chrono::weekday(day) - chrono::Monday) + chrono::weeks(shift));
    case Interval::kMonth:
      return zone.start_of((date.year() / date.month() + chrono::months(shift)) / 1);
    case Interval::kAll:
      return shift > 0 ? Timestamp::max() : time;
  }
  std::unreachable();
}

}  // namespace

Zone::Zone(const std::string& name) try : zone_(date::locate_zone(name)) {
} catch (const std::runtime_error&) {
  fail(Fault::kInvalid, "`tz` is {}, which is no time zone: give a name such as Europe/Berlin", excerpt(name));
}

Timestamp Zone::clock_at(Timestamp time) const { return Timestamp(zone_->to_local(time).time_since_epoch()); }

Timestamp Zone::start_of(chrono::sys_days day) const {
  return zone_->to_sys(date::local_days(day.time_since_epoch()), date::choose::earliest);
}

std::optional<Interval> parse_interval(std::string_view name) {
  const auto* found = std::ranges::find(kIntervalNames, name);
  if (found == kIntervalNames.end()) return std::nullopt;
  return static_cast<Interval>(found - kIntervalNames.begin());
}

std::string_view name_of(Interval interval) { return kIntervalNames.at(std::to_underlying(interval)); }

std::string format_date(chrono::sys_days day) { return format_time(day).substr(0, sizeof "2025-03-31" - 1); }

uint16_t month_of(Timestamp time) {
  const chrono::year_month_day date(chrono::floor<chrono::days>(time));
  return static_cast<uint16_t>((date.year() / date.month() - chrono::year(1970) / 1).count());
}

Periods Periods::over(Window window, Interval interval, const Zone& zone) {
  Periods periods;
  periods.zone_ = zone;
  periods.window_ = window;
  Timestamp start = period_start(window.from, interval, 0, zone);
  do {
    periods.starts_.push_back(start);
    start = period_start(start, interval, 1, zone);
  } while (start < window.to);
  return periods;
}

Periods Periods::back_from(Timestamp to, Interval interval, int count, const Zone& zone) {
  Timestamp from = interval == Interval::kAll ? kEarliest : period_start(to, interval, 0, zone);
  for (int i = 1; i < count && from > kEarliest; ++i) from = period_start(from - Duration(1), interval, 0, zone);
  Periods periods = over({from, to + Duration(1)}, interval, zone);
  periods.window_.to = to;
  return periods;
}

size_t Periods::index_of(Timestamp start) const {
  return static_cast<size_t>(std::ranges::lower_bound(starts_, start) - starts_.begin());
}

std::string Periods::date(size_t index) const { return format_date(zone_.day_of(starts_[index])); }

int64_t Periods::days(size_t index) const {
  const Timestamp end = index + 1 < starts_.size() ? starts_[index + 1] : window_.to;
  // By the clock, on which every day has 24 hours.
  const Duration length = zone_.clock_at(std::min(end, now())) - zone_.clock_at(std::max(starts_[index], window_.from));
  return std::max<int64_t>(chrono::ceil<chrono::days>(length).count(), 0);
}

}  // namespace spanfold::activity
