#include "activity/cells.h"

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include <fmt/format.h>

#include "base/text.h"
#include "base/time.h"

namespace spanfold::activity {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return equals_any_case(text, word); });
}

bool is_null(std::string_view text) {
  return text.empty() || (!is_digit(text.front()) && is_one_of(text, {"null", "\\N"}));
}

// A column with gaps comes back from a data frame as `12.0`.
template <typename Number>
std::optional<Cell> read_whole(std::string_view text) {
  if (const auto number = parse_number<Number>(text)) return number;
  const size_t point = text.find('.');
  // `1.000` may as well be a thousand.
  if (point == std::string_view::npos || !is_one_of(text.substr(point), {".0", ".00"})) return std::nullopt;
  return parse_number<Number>(text.substr(0, point));
}

std::optional<Cell> read_flag(std::string_view text) {
  if (is_one_of(text, {"f", "false", "0", "no", "n"})) return 0;
  if (is_one_of(text, {"t", "true", "1", "yes", "y"})) return 1;
  return std::nullopt;
}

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
    return value;
  }

  Duration decimals() {
    Duration sum{};
    for (Duration unit = std::chrono::milliseconds(100); at_digit(); unit /= 10) sum += take_digit() * unit;
    return sum;
  }

  // Nothing, `Z`, `UTC`, `+02`, `+0200`, `+02:00` or `+00:53:28`.
  Duration offset() {
    skip(" ");
    if (is_one_of(rest_, {"", "z", "utc", "gmt"})) {
      rest_ = {};
      return {};
    }
    const int sign = rest_.starts_with('-') ? -1 : 1;
    expect("+-");
    Duration offset = std::chrono::hours(number(2, 2, 23));
    if (skip(":") || at_digit()) offset += std::chrono::minutes(number(2, 2, 59));
    if (skip(":")) offset += std::chrono::seconds(number(2, 2, 59));
    return sign * offset;
  }

  bool complete() const { return valid_ && rest_.empty(); }

 private:
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
  int take_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool valid_ = true;
};

// ISO 8601 and its looser forms. Unlike RFC 3339 they may lack the seconds and the zone, which is then UTC.
std::optional<Timestamp> read_calendar_time(std::string_view text) {
  using namespace std::chrono;
  TimeScanner scan(text);
  const year written_year(scan.number(4, 4, 9999));
  scan.expect("-/");
  const year_month written_month = written_year / scan.number(1, 2, 12);
  scan.expect("-/");
  const year_month_day date = written_month / scan.number(1, 2, 31);

  Duration clock{};
  if (scan.skip("Tt ")) {
    clock = hours(scan.number(1, 2, 23));
    scan.expect(":");
    clock += minutes(scan.number(2, 2, 59));
    if (scan.skip(":")) clock += seconds(scan.number(2, 2, 60));
    if (scan.skip(".,")) clock += scan.decimals();
    clock -= scan.offset();
  }
  if (!scan.complete() || !date.ok() || written_year < year(1969) || written_year > year(2200)) return std::nullopt;
  return std::clamp<Timestamp>(sys_days(date) + clock, kEarliest, kLatest);
}

std::optional<Cell> read_time(std::string_view text) {
  if (const auto time = read_calendar_time(text)) return unix_nanos(*time);
  if (text.find_first_not_of("0123456789.") != std::string_view::npos) return std::nullopt;
  // A spreadsheet's count of days, and a date without dashes, would pass for Unix seconds in the early 1970s.
  const size_t digits = std::min(text.find('.'), text.size());
  const auto time = digits == 5 || digits == 8 ? std::nullopt : parse_time(text, kEarliest);
  return time ? std::optional(unix_nanos(*time)) : std::nullopt;
}

// `merge request` and `MERGE_REQUEST` are MergeRequest. As written, they would count as nothing and be open to all.
std::optional<Cell> read_tag(std::string_view text, Rows& rows) {
  std::string name;
  for (const char c : text) {
    if (c == '_' || c == ' ') continue;
    if (!is_digit(c) && c != ':' && (to_lower(c) < 'a' || to_lower(c) > 'z')) return std::nullopt;
    name += c;
  }
  for (const std::string_view known :
       {"Issue", "WorkItem", "MergeRequest", "Project", "Note", "DiffNote", "DiscussionNote"}) {
    if (equals_any_case(name, known)) return rows.intern(known);
  }
  return rows.intern(text == "0" ? "" : text);
}

std::optional<Cell> read_value(const Column& column, std::string_view text, Rows& rows) {
  switch (column.type) {
    case Type::kId:
      return read_whole<int64_t>(text);
    case Type::kCode:
      if (const auto number = read_whole<int16_t>(text)) return number;
      return code_named(column.codes, text);
    case Type::kFlag:
      return read_flag(text);
    case Type::kTime:
      return read_time(text);
    case Type::kHash:
      if (text.starts_with("\\x")) return rows.intern(text.substr(2));
      return rows.intern(text == "0" ? "" : text);
    case Type::kTag:
      return read_tag(text, rows);
    case Type::kText:
      return rows.intern(text);
  }
  std::unreachable();
}

std::string describe(const Column& column) {
  switch (column.type) {
    case Type::kCode:
      return fmt::format("a number or one of {}", fmt::join(std::views::transform(column.codes, &Code::name), ", "));
    case Type::kFlag:
      return "true or false";
    case Type::kTag:
      return "the name of a class, such as Issue or MergeRequest";
    case Type::kTime:
      return "a time from 1970 to 2200, written year first (2025-03-31 14:05:00+02) or as Unix seconds";
    default:
      return "a whole number in plain digits";
  }
}

}  // namespace

std::expected<Cell, std::string> read_cell(const Column& column, std::string_view text, Rows& rows) {
  if (column.holds_text() && !is_utf8(text)) return std::unexpected("the text is not UTF-8: save the file as UTF-8");
  if (column.type != Type::kText) text = trim(text);
  if (column.type != Type::kText && is_null(text)) {
    if (column.need == Need::kKey || column.need == Need::kValue) return std::unexpected("it needs a value");
    return null_cell(column);
  }
  if (const auto cell = read_value(column, text, rows)) return *cell;
  return std::unexpected(fmt::format("{} is not {}", excerpt(text), describe(column)));
}

}  // namespace spanfold::activity
