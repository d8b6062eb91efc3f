#include "base/time.h"

#include <array>
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold {
namespace {

using namespace std::chrono_literals;

// Wide enough that sums and products of parsed numbers can be checked after the fact.
__extension__ using WideNanos = __int128;

constexpr std::array<std::pair<std::string_view, Duration>, 9> kUnits{{
    {"ns", 1ns},
    {"us", 1us},
    {"µs", 1us},
    {"ms", 1ms},
    {"s", 1s},
    {"m", 1min},
    {"h", 1h},
    {"d", 24h},
    {"w", 168h},
}};

// `number`, in decimal notation, times `unit`.
std::optional<WideNanos> scale_decimal(std::string_view number, Duration unit) {
  constexpr size_t kMostDecimals = 18;
  const auto parts = split(number, '.');
  if (parts.size() > 2 || number.empty() || number == ".") return std::nullopt;
  const auto whole = parts[0].empty() ? 0 : parse_number<uint64_t>(parts[0]);
  std::string decimals(parts.size() == 2 ? parts[1] : "");
  decimals.resize(kMostDecimals, '0');
  const auto fraction = parse_number<uint64_t>(decimals);
  if (!whole || !fraction) return std::nullopt;
  return WideNanos{*whole} * unit.count() + WideNanos{*fraction} * unit.count() / std::exa::num;
}

Timestamp clamp_time(WideNanos nanos) {
  return from_unix_nanos(static_cast<int64_t>(std::clamp<WideNanos>(nanos, 0, unix_nanos(kLatest))));
}

std::atomic<Duration> clock_offset;

}  // namespace

Timestamp now() { return std::chrono::system_clock::now() + clock_offset.load(); }

void set_clock_ahead(Duration offset) { clock_offset = offset; }

std::string format_time(Timestamp time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:09}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::string format_duration(Duration duration) {
  auto [name, unit] = kUnits.front();
  for (const auto& larger : kUnits) {
    if (duration >= larger.second && larger.second <= 24h) std::tie(name, unit) = larger;
  }
  const double count = std::chrono::duration<double>(duration) / unit;
  return count < 100 ? fmt::format("{:.3g}{}", count, name) : fmt::format("{:.0f}{}", count, name);
}

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::string_view kNumeric = "0123456789.";
  if (text == "0") return Duration::zero();
  if (text.empty()) return std::nullopt;
  WideNanos total = 0;
  while (!text.empty()) {
    const std::string_view number = text.substr(0, text.find_first_not_of(kNumeric));
    text.remove_prefix(number.size());
    const std::string_view name = text.substr(0, text.find_first_of(kNumeric));
    text.remove_prefix(name.size());

    const auto* unit = std::ranges::find(kUnits, name, [](const auto& entry) { return entry.first; });
    const auto nanos = unit == kUnits.end() ? std::nullopt : scale_decimal(number, unit->second);
    if (!nanos) return std::nullopt;
    total += *nanos;
    if (total > Duration::max().count()) return std::nullopt;
  }
  return Duration(static_cast<int64_t>(total));
}

std::optional<Timestamp> parse_time(std::string_view text, Timestamp now) {
  if (text == "now") return now;
  if (text.starts_with("now-") || text.starts_with("now+") || text.starts_with("now ")) {
    const auto shift = parse_duration(text.substr(4));
    if (!shift) return std::nullopt;
    return clamp_time(WideNanos{unix_nanos(now)} + (text[3] == '-' ? -shift->count() : shift->count()));
  }
  if (const auto nanos = scale_decimal(text, 1s)) {
    // Twelve digits or more are milliseconds or finer by mistake; clamping them would answer with nothing.
    if (*nanos >= WideNanos{100'000'000'000} * std::giga::num) return std::nullopt;
    return clamp_time(*nanos);
  }
  const std::optional<CalendarTime> written = parse_calendar_time(text);
  return written && written->is_exact ? std::optional(written->time) : std::nullopt;
}

}  // namespace spanfold
