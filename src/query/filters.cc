#include "query/filters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "query/traceql/lowering.h"
#include "query/traceql/parser.h"

namespace spanfold::query {
namespace {

using Operator = Term::Operator;
using Type = Key::Type;

const Key* find_key(const Term& term, Vocabulary keys) {
  const auto found =
      std::ranges::find(keys, term.attribute_key() ? "attr.KEY" : std::string_view(term.key), &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

Field field_of(const Term& term, const Key& key) {
  if (key.type == Type::kAttribute) return {std::string(term.attribute_key().value_or(key.target)), true};
  return {std::string(key.target.empty() ? key.name : key.target)};
}

Predicate parse_choice(const Term& term, const Key& key) {
  const std::string wanted = to_lower(term.value);
  Any matches;
  for (const std::string_view choice : key.values) {
    if (term.op == Operator::kContains ? choice.contains(wanted) : choice == wanted) {
      matches.parts.push_back(equals(term.key, std::string(choice)));
    }
  }
  if (matches.parts.empty() && term.op != Operator::kContains) {
    fail(Fault::kInvalid, "{} must be one of {}, not {}", term.key, fmt::join(key.values, ", "), excerpt(term.value));
  }
  // A test that nothing passes still names its key, which the key's own facet goes by.
  return matches.parts.empty() ? Predicate{Test{{term.key}, Comparison::kContains, wanted}} : Predicate{matches};
}

Predicate parse_bound(const Term& term, const Key& key) {
  const std::optional<Duration> bound = parse_duration(term.value);
  if (term.op != Operator::kEquals || !bound) {
    fail(Fault::kInvalid, "{0} takes = and a duration with its unit, as in {0}=250ms", term.key);
  }
  return {Test{field_of(term, key), key.type == Type::kFloor ? Comparison::kAtLeast : Comparison::kAtMost, *bound}};
}

Predicate parse_comparison(const Term& term, const Key& key) {
  constexpr std::array kComparisons{Comparison::kAtLeast, Comparison::kAtMost, Comparison::kAbove, Comparison::kBelow};
  const Comparison comparison =
      term.compares() ? kComparisons.at(std::to_underlying(term.op) - std::to_underlying(Operator::kAtLeast))
                      : Comparison::kEquals;
  if (key.type == Type::kDuration) {
    const std::optional<Duration> bound = parse_duration(term.value);
    if (!bound || term.op == Operator::kContains)
      fail(Fault::kInvalid, "{0} is compared with a duration and its unit, as in {0}>250ms", term.key);
    return {Test{field_of(term, key), comparison, *bound}};
  }
  if (key.type != Type::kNumeral && key.type != Type::kAttribute)
    fail(Fault::kInvalid, "{} holds no numbers to compare: use =", term.key);
  if (!std::isfinite(parse_number<double>(term.value).value_or(NAN))) {
    fail(Fault::kInvalid, "{} is compared with a number, such as 500 or 0.25, not with {}", excerpt(term.key),
         excerpt(term.value));
  }
  return {Test{field_of(term, key), comparison, Number{term.value}}};
}

Predicate parse_id(const Term& term, const Key& key) {
  if (term.op == Operator::kContains) fail(Fault::kInvalid, "{} takes = or != and a whole id in hex", term.key);
  if (key.type == Type::kSpanId) {
    if (const auto id = SpanId::from_hex(term.value); id && !term.value.empty()) return equals(term.key, *id);
    fail(Fault::kInvalid, "{} must be up to 16 hex digits, not {}", term.key, excerpt(term.value));
  }
  if (const auto id = parse_trace_reference(term.value)) return equals(term.key, *id);
  fail(Fault::kInvalid, "{} must be up to 32 hex digits or a traceparent, not {}", term.key, excerpt(term.value));
}

Predicate parse_words(const Term& term, const Key& key) {
  constexpr size_t kMostWords = 50;
  All words;
  std::istringstream text(term.value);
  for (std::string word; text >> word;) {
    if (words.parts.size() == kMostWords)
      fail(Fault::kInvalid, "{} has over {} words: use fewer", term.key, kMostWords);
    Any places;
    for (const std::string_view place : key.values) {
      places.parts.push_back({Test{{std::string(place)}, Comparison::kContains, word}});
    }
    words.parts.push_back({places});
  }
  return {words};
}

// With `!=` read as `=`.
Predicate parse_match(const Term& term, const Key& key) {
  const bool contains = term.op == Operator::kContains;
  if (term.compares()) return parse_comparison(term, key);
  switch (key.type) {
    case Type::kDuration:
      return parse_comparison(term, key);
    case Type::kChoice:
      return parse_choice(term, key);
    case Type::kFloor:
    case Type::kCeiling:
      return parse_bound(term, key);
    case Type::kSearchableTraceId:
      if (contains) break;
      [[fallthrough]];
    case Type::kTraceId:
    case Type::kSpanId:
      return parse_id(term, key);
    case Type::kTraceQl:
      return trim(term.value).empty() ? Predicate() : traceql::to_predicate(traceql::parse_search(term.value));
    case Type::kWords:
      return parse_words(term, key);
    case Type::kText:
    case Type::kNumeral:
    case Type::kAttribute:
      break;
  }
  return {Test{field_of(term, key), contains ? Comparison::kContains : Comparison::kEquals, term.value}};
}

bool has_texts(const Key& key) {
  return key.type == Type::kText || key.type == Type::kNumeral || key.type == Type::kChoice ||
         key.type == Type::kAttribute;
}

}  // namespace

std::vector<std::string_view> names_of(Vocabulary keys) {
  std::vector<std::string_view> names;
  std::ranges::transform(keys, std::back_inserter(names), &Key::name);
  return names;
}

Predicate parse_filters(const Terms& terms, Vocabulary keys) {
  All all;
  std::map<std::string, Any> alternatives;  // By key.
  for (const Term& term : terms) {
    const Key* key = find_key(term, keys);
    if (key == nullptr)
      fail(Fault::kInvalid, "{} is no filter key: use {}", excerpt(term.key), fmt::join(names_of(keys), ", "));
    if (key->type == Type::kWords && !term.compares() && trim(term.value).empty()) continue;
    if (key->type == Type::kTraceQl &&
        (term.op != Operator::kEquals || std::ranges::count(terms, term.key, &Term::key) > 1)) {
      fail(Fault::kInvalid, "give {}= once, and say the rest in the query", term.key);
    }
    Predicate match = parse_match(term, *key);
    if (term.op == Operator::kEquals && key->type != Type::kWords && key->type != Type::kTraceQl) {
      alternatives[term.key].parts.push_back(std::move(match));
    } else {
      all.parts.push_back(term.op == Operator::kDiffers ? negated(std::move(match)) : std::move(match));
    }
  }
  for (auto& [key, any] : alternatives) all.parts.push_back({std::move(any)});
  return {all};
}

Field parse_field(std::string_view key, Vocabulary keys) {
  const Term term{.key = std::string(key)};
  if (const Key* known = find_key(term, keys); known != nullptr && has_texts(*known)) return field_of(term, *known);
  std::vector<Key> listed;
  std::ranges::copy_if(keys, std::back_inserter(listed), has_texts);
  fail(Fault::kInvalid, "{} has no values to list: use one of {}", excerpt(key), fmt::join(names_of(listed), ", "));
}

}  // namespace spanfold::query
