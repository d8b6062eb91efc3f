#include "alerts/rule.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "base/text.h"
#include "errors/search/search.h"
#include "traces/span_query.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;

constexpr auto kCommonFields = std::to_array<std::string_view>({"on", "filters", "receiver", "labels"});
constexpr auto kLimitFields =
    std::to_array<std::string_view>({"measure", "above", "below", "window", "for", "by", "min_count"});

bool is_made_of(std::string_view text, std::string_view others) {
  const auto fits = [&](char c) {
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || others.contains(c);
  };
  return !text.empty() && text.size() <= 100 && std::ranges::all_of(text, fits);
}

query::Vocabulary keys_of(const Rule& rule) {
  return rule.on == Subject::kSpans ? traces::span_keys() : errors::error_keys();
}

// Reads a field with `read`, and blames it for whatever that throws.
void with_field(const json::object& written, std::string_view field, const auto& read) {
  const json::value* value = written.if_contains(field);
  try {
    if (value != nullptr && !value->is_null()) read(*value);
  } catch (const Error& error) {
    throw BadField(field, fmt::format("`{}`: {}", field, error.what()));
  }
}

std::string text_in(const json::value& value) {
  if (!value.is_string() || value.get_string().size() > 4'096) fail(Fault::kInvalid, "give a text of up to 4 KiB");
  return std::string(value.get_string());
}

template <typename Enum>
Enum choice_in(const json::value& value, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text_in(value));
  if (found == names.end()) fail(Fault::kInvalid, "{} is none of {}", excerpt(text_in(value)), fmt::join(names, ", "));
  return static_cast<Enum>(found - names.begin());
}

Duration duration_in(const json::value& value, Duration least) {
  const std::optional<Duration> duration = value.is_string() ? parse_duration(value.get_string()) : std::nullopt;
  if (!duration || duration < least || duration > 168h)
    fail(Fault::kInvalid, "give a duration with its unit, such as 300ms or 5m, from {} to 7d", format_duration(least));
  return *duration;
}

double limit_in(const json::value& value, const Rule& rule) {
  if (rule.measure >= Measure::kP50) return static_cast<double>(duration_in(value, 0s).count());
  const double number = value.is_number() ? value.to_number<double>() : -1;
  if (!std::isfinite(number) || number < 0) fail(Fault::kInvalid, "give a number that isn't negative");
  if (!rule.counts() && number > 1) fail(Fault::kInvalid, "a rate is a fraction: give 0.05 for 5%");
  return number;
}

void read_filters(const json::value& value, Rule& rule) {
  if (!value.is_array() || value.get_array().size() > kMostTerms)
    fail(Fault::kInvalid, "give a list of up to {}", kMostTerms);
  for (const json::value& item : value.get_array()) {
    const std::string text = text_in(item);
    const std::optional<Term> term = Term::parse(trim(text).starts_with('{') ? "traceql=" + text : text);
    if (!term) fail(Fault::kInvalid, "{} is no filter such as service=orders", excerpt(text));
    rule.terms.push_back(*term);
  }
  rule.filter = query::parse_filters(rule.terms, keys_of(rule));
}

// Their names are Prometheus's.
void read_labels(const json::value& value, Rule& rule) {
  if (!value.is_object() || value.get_object().size() > 20)
    fail(Fault::kInvalid, "give up to 20 names, each with a text");
  for (const auto& [name, text] : value.get_object()) {
    if (!is_made_of(name, "_") || is_digit(name[0]) || name == "alertname" || name == "tenant" || name == "group")
      fail(Fault::kInvalid, "{} can't be a name: use letters, digits and _, but not alertname, tenant or group",
           excerpt(name));
    rule.labels[name] = text_in(text);
  }
}

void read_limit(Rule& rule) {
  const auto read = [&](std::string_view field, const auto& how) { with_field(rule.written, field, how); };
  read("measure", [&](const json::value& value) {
    rule.measure = choice_in<Measure>(value, kMeasureNames);
    if (rule.measure != Measure::kCount && (rule.on == Subject::kErrors) != (rule.measure == Measure::kUsers))
      fail(Fault::kInvalid, "errors have count and users, and spans have count, errors, error_rate, p50, p95 and p99");
  });
  int limits = 0;
  for (const std::string_view side : {"above", "below"}) {
    read(side, [&](const json::value& value) {
      rule.limit = limit_in(value, rule);
      rule.is_below = side == "below";
      if (++limits > 1) fail(Fault::kInvalid, "give this or `above`, not both");
      if (rule.is_below && rule.limit == 0) fail(Fault::kInvalid, "nothing is below 0: for silence, give 1");
    });
  }
  if (limits == 0) throw BadField("above", "the rule needs a limit: give `above` or `below`");
  rule.window = 5min;
  // An error takes up to 30 seconds to count, and must still be in the window at the next evaluation.
  const Duration shortest = rule.on == Subject::kErrors && !rule.is_below ? 1min : 1s;
  read("window", [&](const json::value& value) { rule.window = duration_in(value, shortest); });
  read("for", [&](const json::value& value) { rule.lasting = duration_in(value, 0s); });
  read("min_count", [&](const json::value& value) {
    if (!value.is_int64() || value.get_int64() < 0) fail(Fault::kInvalid, "give a whole number");
    rule.min_count = std::max<int64_t>(1, value.get_int64());
  });
  read("by", [&](const json::value& value) {
    rule.by = text_in(value);
    if (const query::Field field = rule.grouping(); rule.on == Subject::kErrors && field.name != "fingerprint")
      errors::event_column(field);
  });
}

}  // namespace

Rule Rule::parse(std::string name, json::object written) {
  if (!is_made_of(name, "-_.: ") || name.starts_with('.'))
    throw BadField("name",
                   fmt::format("{} can't name a rule: use up to 100 letters, digits, spaces and -_.:", excerpt(name)));
  Rule rule{std::move(name), std::move(written)};
  const auto read = [&](std::string_view field, const auto& how) { with_field(rule.written, field, how); };
  if (!rule.written.contains("on"))
    throw BadField("on", fmt::format("the rule needs `on`: one of {}", fmt::join(kSubjectNames, ", ")));
  read("on", [&](const json::value& value) { rule.on = choice_in<Subject>(value, kSubjectNames); });
  for (const auto& [key, value] : rule.written) {
    const std::string_view field = key;
    const bool is_of_limit = std::ranges::count(kLimitFields, field) > 0;
    if (is_of_limit && !rule.has_limit())
      throw BadField(field, fmt::format("`{}` is only for rules on spans or errors", field));
    if (!is_of_limit && std::ranges::count(kCommonFields, field) == 0)
      throw BadField(field, fmt::format("unknown field {}: use {}, {}", excerpt(field), fmt::join(kCommonFields, ", "),
                                        fmt::join(kLimitFields, ", ")));
  }
  read("filters", [&](const json::value& value) { read_filters(value, rule); });
  read("receiver", [&](const json::value& value) { rule.receiver = text_in(value); });
  read("labels", [&](const json::value& value) { read_labels(value, rule); });
  if (rule.has_limit()) read_limit(rule);
  return rule;
}

query::Field Rule::grouping() const {
  return on == Subject::kErrors && by == "fingerprint" ? query::Field{by} : query::parse_field(by, keys_of(*this));
}

std::string Rule::describe(double value) const {
  if (counts()) return fmt::format("{}", value);
  return measure == Measure::kErrorRate ? fmt::format("{:.3g}%", 100 * value)
                                        : format_duration(Duration(std::llround(value)));
}

}  // namespace spanfold::alerts
