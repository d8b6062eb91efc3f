#include "errors/search.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <sstream>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "errors/error_table.h"
#include "errors/triage.h"

namespace spanfold::errors {
namespace {

using Operator = Term::Operator;

constexpr std::array<std::string_view, 8> kTextColumns{"service", "env",  "version", "browser",
                                                       "url",     "user", "type",    "source"};
constexpr size_t kMostSearchWords = 50;

void check_choice(const Term& term, std::span<const std::string_view> choices) {
  if (term.op != Operator::kContains && std::ranges::find(choices, term.value) == choices.end()) {
    fail(Fault::kInvalid, "{} can't be {}: use one of {}", term.key, excerpt(term.value), fmt::join(choices, ", "));
  }
}

std::string id_condition(const Term& term, engine::Params& params) {
  const bool is_trace = term.key == "trace_id";
  const std::optional<TraceId> id = parse_trace_reference(term.value);
  if (!id || term.op == Operator::kContains || (!is_trace && !SpanId::from_hex(term.value))) {
    fail(Fault::kInvalid, "{} takes = or != and a whole id in hex, not {}", term.key, excerpt(term.value));
  }
  return fmt::format("{} {} {}", term.key,
                     term.op == Operator::kEquals ? "=" : "!=", params.bind(is_trace ? "UInt128" : "UInt64", *id));
}

bool state_passes(std::string_view state, const Terms& terms) {
  std::optional<bool> listed;
  for (const Term& term : terms) {
    if (term.op == Operator::kEquals) listed = listed.value_or(false) || term.value == state;
    if (term.op == Operator::kDiffers && term.value == state) return false;
    if (term.op == Operator::kContains && !state.contains(to_lower(term.value))) return false;
  }
  return listed.value_or(true);
}

}  // namespace

std::string text_of_key(const std::string& key, engine::Params& params) {
  if (const Term term{key}; const auto attribute = term.attribute_key()) {
    return fmt::format("if(mapContains(attributes, {0}), attributes[{0}], JSONExtractString(resource, {0}, 2))",
                       params.bind("String", *attribute));
  }
  if (std::ranges::find(kTextColumns, key) == kTextColumns.end()) {
    fail(Fault::kInvalid, "the key {} isn't attr.KEY or one of {}", excerpt(key), fmt::join(kTextColumns, ", "));
  }
  return key == "source" ? "toString(source)" : key;
}

Search::Search(store::Reader& reader, Window window, const Terms& terms) : window_(window) {
  std::vector<std::string> all{"true"};
  std::map<std::string, std::vector<std::string>> alternatives;  // By key.
  Terms on_state;
  for (const Term& term : terms) {
    fits_rollup_ &= term.key == "service" || term.key == "env" || term.key == "state";
    if (term.key == "state") {
      check_choice(term, kStateNames);
      on_state.push_back(term);
    } else if (term.key == "q") {
      all.push_back(words_condition(term));
    } else {
      (term.op == Operator::kEquals ? alternatives[term.key] : all).push_back(condition_of(term));
    }
  }
  for (const auto& [key, any] : alternatives) all.push_back(fmt::format("({})", fmt::join(any, " OR ")));
  if (!on_state.empty()) all.push_back(state_condition(reader, on_state));

  filters_ = fmt::to_string(fmt::join(all, " AND "));
  where_ = fmt::format("tenant = {{tenant:String}} AND {} AND {}", events_in(window, params_), filters_);
}

std::string Search::condition_of(const Term& term) {
  if (term.key == "trace_id" || term.key == "span_id") return id_condition(term, params_);
  if (term.key == "source") check_choice(term, kSourceNames);
  const std::string column = text_of_key(term.key, params_);
  const std::string value = params_.bind("String", term.value);
  if (term.op == Operator::kContains) return fmt::format("positionCaseInsensitiveUTF8({}, {}) > 0", column, value);
  return fmt::format("{} {} {}", column, term.op == Operator::kEquals ? "=" : "!=", value);
}

// `q!=` leaves out the events that `q=` would find.
std::string Search::words_condition(const Term& term) {
  std::vector<std::string> found;
  std::istringstream words(term.value);
  for (std::string word; words >> word;) {
    if (found.size() == kMostSearchWords) fail(Fault::kInvalid, "q has over {} words: use fewer", kMostSearchWords);
    found.push_back(
        fmt::format("({0}(type, {1}) > 0 OR {0}(message, {1}) > 0 OR {0}(stack, {1}) > 0)",
                    std::ranges::all_of(word, isascii) ? "positionCaseInsensitive" : "positionCaseInsensitiveUTF8",
                    params_.bind("String", word)));
  }
  if (found.empty()) return "true";
  return fmt::format("{}({})", term.op == Operator::kDiffers ? "NOT " : "", fmt::join(found, " AND "));
}

// Open groups are too many to list, so the condition names those that are treated unlike them.
std::string Search::state_condition(store::Reader& reader, const Terms& terms) {
  const bool open_passes = state_passes("open", terms);
  std::vector<Fingerprint> exceptions;
  for (const auto& [fingerprint, state] : triaged_groups(reader)) {
    if (state_passes(kStateNames[std::to_underlying(state)], terms) != open_passes) exceptions.push_back(fingerprint);
  }
  if (exceptions.empty()) return open_passes ? "true" : "false";
  return fmt::format("fingerprint {} {}", open_passes ? "NOT IN" : "IN", params_.bind("Array(UInt64)", exceptions));
}

}  // namespace spanfold::errors
