#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/ids.h"
#include "base/time.h"
#include "query/traceql/value.h"

// The one tree that every filter is parsed into. It says what is asked, and nothing of how it is stored: a subject
// plans from it, and render.h turns it into SQL.
namespace spanfold::traceql {
struct Stage;
}

namespace spanfold::query {

// What a test looks at: one of a subject's own keys, or an attribute.
struct Field {
  // Whose attribute it is. kAny is the row's own, and else its resource's. Any event may pass a test, and its name is
  // its `event`.
  enum class Place { kAny, kOwn, kResource, kScope, kEvent };

  std::string name;
  bool is_attribute = false;
  Place place = Place::kAny;

  auto operator<=>(const Field&) const = default;
};

enum class Comparison {
  kEquals,
  kContains,  // In any case.
  kAtLeast,
  kAtMost,
  kAbove,
  kBelow,
  // These take a typed operand.
  kDiffers,
  kMatches,  // A regular expression.
  kMismatches,
  kPresent,
};

// As it was written, so that an integer keeps every digit.
struct Number {
  std::string text;

  bool operator==(const Number&) const = default;
};

// With a typed value, a test means what it does in TraceQL (traceql/operators.h).
using Operand = std::variant<std::string, Number, Duration, TraceId, SpanId, traceql::Value>;

struct Test {
  Field field;
  Comparison comparison = Comparison::kEquals;
  Operand operand;

  bool operator==(const Test&) const = default;
};

struct Predicate;

struct All {
  std::vector<Predicate> parts;
};

struct Any {
  std::vector<Predicate> parts;
};

struct Not {
  std::shared_ptr<const Predicate> part;
};

// The spans that a search selects by looking at whole traces. It is always one of the outermost conjuncts, and has no
// SQL.
struct Selected {
  std::shared_ptr<const traceql::Stage> search;
};

// A statement about one span or one event. By default it holds for all.
struct Predicate {
  std::variant<All, Any, Not, Test, Selected> node;
};

inline Predicate equals(std::string key, Operand operand) {
  return {Test{{std::move(key)}, Comparison::kEquals, std::move(operand)}};
}
inline Predicate negated(Predicate part) { return {Not{std::make_shared<const Predicate>(std::move(part))}}; }

// The parts that must all hold, with nested `All`s taken apart.
std::vector<Predicate> conjuncts_of(const Predicate& predicate);
// In the order in which they are written.
std::vector<Test> tests_of(const Predicate& predicate);

// Those that lie within a `Not`.
std::vector<Test> negated_tests_of(const Predicate& predicate);
std::set<Field> fields_of(const Predicate& predicate);
// The same tree with another predicate in the place of each test.
Predicate replace_tests(const Predicate& predicate, const std::function<Predicate(const Test&)>& replace);
// The operands of which `field` must equal one, where the predicate says so plainly; else none.
std::vector<Operand> required_values(const Predicate& predicate, const Field& field);

}  // namespace spanfold::query
