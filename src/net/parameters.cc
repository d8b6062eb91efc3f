#include "net/parameters.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "base/http/url.h"
#include "base/text.h"

namespace spanfold::net {
namespace {

std::string decode_query_part(std::string_view part) {
  std::string spaced(part);
  std::ranges::replace(spaced, '+', ' ');
  return repair_utf8(percent_decode(spaced));
}

}  // namespace

Parameters::Parameters(std::string_view query) {
  for (const std::string_view pair : split(query, '&')) {
    if (pair.empty()) continue;
    const size_t equals = std::min(pair.find('='), pair.size());
    given_.push_back(
        {decode_query_part(pair.substr(0, equals)), decode_query_part(pair.substr(std::min(equals + 1, pair.size())))});
  }
}

std::vector<std::string> Parameters::texts(std::string_view name) {
  if (std::ranges::find(known_, name) == known_.end()) known_.emplace_back(name);
  std::vector<std::string> values;
  for (Parameter& parameter : given_) {
    if (parameter.name != name) continue;
    parameter.read = true;
    if (!parameter.value.empty()) values.push_back(parameter.value);
  }
  return values;
}

std::optional<std::string> Parameters::text(std::string_view name) {
  std::vector<std::string> values = texts(name);
  if (values.size() > 1) fail(Fault::kInvalid, "`{}` is given {} times: give it once", name, values.size());
  if (values.empty()) return std::nullopt;
  return std::move(values.front());
}

std::optional<int64_t> Parameters::integer(std::string_view name, int64_t least, int64_t most) {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const auto number = parse_number<int64_t>(*value);
  if (!number || *number < least || *number > most) {
    fail(Fault::kInvalid, "`{}` is {}: give a whole number from {} to {}", name, excerpt(*value), least, most);
  }
  return number;
}

std::optional<Duration> Parameters::duration(std::string_view name) {
  const auto value = text(name);
  if (!value) return std::nullopt;
  if (const auto parsed = parse_duration(*value)) return parsed;
  fail(Fault::kInvalid, "`{}` is {}: give a number with a unit, such as 250ms, 1.5s or 5m", name, excerpt(*value));
}

std::optional<Timestamp> Parameters::time(std::string_view name) {
  auto value = text(name);
  if (!value) return std::nullopt;
  if (const auto parsed = parse_time(*value, now_)) return parsed;
  // The plus sign of `+02:00` or `now+1h`, typed into a URL, arrives as a space.
  if (const size_t space = value->rfind(' '); space != std::string::npos) {
    if (const auto parsed = parse_time(std::string(*value).replace(space, 1, "+"), now_)) return parsed;
  }
  fail(Fault::kInvalid, "`{}` is {}: give a time such as 2026-03-01T12:00:00Z, 2026-03-01, Unix seconds or now-24h",
       name, excerpt(*value));
}

size_t Parameters::choice(std::string_view name, const std::vector<std::string_view>& choices) {
  const auto value = text(name);
  if (!value) return 0;
  const auto found = std::ranges::find(choices, *value);
  if (found == choices.end()) {
    fail(Fault::kInvalid, "`{}` is {}: give one of {}", name, excerpt(*value), fmt::join(choices, ", "));
  }
  return static_cast<size_t>(found - choices.begin());
}

bool Parameters::flag(std::string_view name) { return choice(name, {"false", "true"}) == 1; }

bool Parameters::rollups() { return choice("rollups", {"on", "off"}) == 0; }

Window Parameters::window(Duration default_length) {
  const auto from = time("from");
  Window window;
  window.to = time("to").value_or(default_length == kAllTime ? kLatest : now_);
  window.from = from.value_or(window.to - std::min(default_length, window.to - kEarliest));
  if (window.from > window.to) {
    fail(Fault::kInvalid, "`from` ({}) is after `to` ({}): give an earlier `from` or a later `to`",
         format_time(window.from), format_time(window.to));
  }
  return window;
}

Terms Parameters::terms(std::span<const std::string_view> keys) {
  known_.insert(known_.end(), keys.begin(), keys.end());
  Terms terms;
  for (Parameter& parameter : given_) {
    Term term = Term::from_parameter(parameter.name, parameter.value);
    const std::string_view key = term.attribute_key() ? "attr.KEY" : std::string_view(term.key);
    if (std::ranges::find(keys, key) == keys.end()) continue;
    parameter.read = true;
    terms.push_back(std::move(term));
  }
  if (terms.size() > kMostTerms)
    fail(Fault::kInvalid, "there are {} filters: give at most {}", terms.size(), kMostTerms);
  return terms;
}

std::optional<std::string_view> Parameters::peek(std::string_view name) const {
  const auto found = std::ranges::find(given_, name, &Parameter::name);
  if (found == given_.end()) return std::nullopt;
  return found->value;
}

void Parameters::finish() const {
  const auto unread = std::ranges::find(given_, false, &Parameter::read);
  if (unread == given_.end()) return;
  const std::string name = excerpt(unread->name);
  if (known_.empty()) fail(Fault::kInvalid, "unknown parameter {}: this route takes none", name);
  fail(Fault::kInvalid, "unknown parameter {}: use one of {}", name, fmt::join(known_, ", "));
}

}  // namespace spanfold::net
