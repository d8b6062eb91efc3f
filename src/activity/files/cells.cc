#include "activity/files/cells.h"

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include <fmt/format.h>
#include <re2/re2.h>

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

// `1 Dec 2026 14:05` and `Tue, December 1st, 2026` as `2026-12-1 14:05` and `2026-12-1`.
std::optional<std::string> with_year_first(std::string_view text) {
  static const RE2 kDayFirst(R"((?:[a-z]+,? )?(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})\.?[ ,-]+(\d{4}),?( .*)?)");
  static const RE2 kMonthFirst(R"((?:[a-z]+,? )?([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4}),?( .*)?)");
  static constexpr auto kMonths =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                       "september", "october", "november", "december"});
  const std::string lower = to_lower(text);
  std::string day;
  std::string name;
  std::string year;
  std::string clock;
  if (!RE2::FullMatch(lower, kDayFirst, &day, &name, &year, &clock) &&
      !RE2::FullMatch(lower, kMonthFirst, &name, &day, &year, &clock))
    return std::nullopt;
  const auto* month = std::ranges::find_if(kMonths, [&](std::string_view each) { return each.starts_with(name); });
  if (month == kMonths.end()) return std::nullopt;
  return fmt::format("{}-{}-{}{}", year, month - kMonths.begin() + 1, day, text.substr(text.size() - clock.size()));
}

std::optional<Cell> read_time(std::string_view text) {
  if (const auto written = parse_calendar_time(text)) {
    return written->year < 1969 || written->year > 2200 ? std::nullopt : std::optional(unix_nanos(written->time));
  }
  if (text.find_first_not_of("0123456789.") != std::string_view::npos) return with_year_first(text).and_then(read_time);
  // A year, a spreadsheet's count of days, and a date without dashes would pass for Unix seconds in the early 1970s.
  const auto time = parse_time(text, kEarliest);
  const bool is_plausible = time && (*time == kEarliest || *time >= kEarliest + std::chrono::seconds(100'000'000));
  return is_plausible ? std::optional(unix_nanos(*time)) : std::nullopt;
}

// `merge request` and `MERGE_REQUEST` are MergeRequest. As written, they would count as nothing and be open to all.
std::optional<Cell> read_tag(std::string_view text, Rows& rows) {
  std::string name;
  for (const char c : text) {
    if (c == '_' || c == ' ') continue;
    if (!is_digit(c) && c != ':' && (to_lower(c) < 'a' || to_lower(c) > 'z')) return std::nullopt;
    name += c;
  }
  for (const std::string_view known : {"Issue", "WorkItem", "MergeRequest", "Project", "Note", "DiffNote",
                                       "DiscussionNote", "Commit", "Group", "User"}) {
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
      return "a time from 1970 to 2200, written year first (2025-03-31 14:05:00+02), with its month's name, or as Unix "
             "seconds";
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
