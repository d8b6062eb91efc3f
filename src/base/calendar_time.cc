#include <algorithm>

#include "base/text.h"
#include "base/time.h"

namespace spanfold {
namespace {

// Takes a time apart from the left. After a mismatch it yields zeros and is never `complete`.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  // Whether one of `characters` came next.
  bool skip(std::string_view characters) {
    const bool found = !rest_.empty() && std::ranges::count(characters, rest_.front()) > 0;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void expect(std::string_view characters) { valid_ &= skip(characters); }

  int number(size_t fewest_digits, size_t most_digits, int highest) {
    int value = 0;
    size_t digits = 0;
    for (; digits < most_digits && at_digit(); ++digits) value = value * 10 + take_digit();
    valid_ &= digits >= fewest_digits && value <= highest;
    note_loose(digits < most_digits);
    return value;
  }

  Duration decimals() {
    Duration sum{};
    for (Duration unit = std::chrono::milliseconds(100); at_digit(); unit /= 10) sum += take_digit() * unit;
    return sum;
  }

  // Nothing, `Z`, `UTC`, `+02`, `+0200`, `+02:00` or `+00:53:28`.
  Duration offset() {
    const bool spaced = skip(" ");
    if (const std::string name = to_lower(rest_); name.empty() || name == "z" || name == "utc" || name == "gmt") {
      note_loose(spaced || name != "z");
      rest_ = {};
      return {};
    }
    const int sign = rest_.starts_with('-') ? -1 : 1;
    // A plus sign arrives as a space from an unescaped URL.
    const bool is_signed = skip("+-");
    valid_ &= is_signed || spaced;
    lacks_sign_ = !is_signed;
    Duration offset = std::chrono::hours(number(2, 2, 23));
    if (skip(":") || at_digit()) offset += std::chrono::minutes(number(2, 2, 59));
    if (skip(":")) offset += std::chrono::seconds(number(2, 2, 59));
    return sign * offset;
  }

  void note_loose(bool is_loose) { exact_ &= !is_loose; }
  bool is_exact() const { return exact_; }
  // An offset without its sign is read only where the rest leaves no doubt.
  bool complete() const { return valid_ && rest_.empty() && (exact_ || !lacks_sign_); }

 private:
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
  int take_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool valid_ = true;
  bool exact_ = true;
  bool lacks_sign_ = false;
};

}  // namespace

std::optional<CalendarTime> parse_calendar_time(std::string_view text) {
  using namespace std::chrono;
  TimeScanner scan(text);
  scan.note_loose(text.contains('/') || text.contains(','));
  const int written_year = scan.number(4, 4, 9999);
  scan.expect("-/");
  const year_month written_month = year(written_year) / scan.number(1, 2, 12);
  scan.expect("-/");
  const year_month_day date = written_month / scan.number(1, 2, 31);

  Duration clock{};
  if (scan.skip("Tt ")) {
    clock = hours(scan.number(1, 2, 23));
    scan.expect(":");
    clock += minutes(scan.number(2, 2, 59));
    const bool has_seconds = scan.skip(":");
    scan.note_loose(!has_seconds);
    if (has_seconds) clock += seconds(scan.number(2, 2, 60));
    if (scan.skip(".,")) clock += scan.decimals();
    clock -= scan.offset();
  }
  if (!scan.complete() || !date.ok()) return std::nullopt;
  // Far days don't fit in nanoseconds.
  const sys_days day = std::clamp(sys_days(date), floor<days>(kEarliest) - days(3), floor<days>(kLatest) + days(3));
  return CalendarTime{std::clamp<Timestamp>(day + clock, kEarliest, kLatest), written_year, scan.is_exact()};
}

}  // namespace spanfold
