#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/traceql/field.h"
#include "query/traceql/value.h"

// A parsed query. It is well typed, and its constants are folded.
namespace spanfold::traceql {

enum class Operator {
  kLiteral,
  kField,
  // With any number of operands, each of which is true or false.
  kAnd,
  kOr,
  kNot,
  kExists,
  kNegate,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kMatches,
  kMismatches,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kPower,
  // Over the spans of a set.
  kCount,
  kMin,
  kMax,
  kSum,
  kAverage,
};

constexpr bool is_comparison(Operator op) { return op >= Operator::kEqual && op <= Operator::kMismatches; }
constexpr bool is_arithmetic(Operator op) { return op >= Operator::kAdd && op <= Operator::kPower; }
constexpr bool is_aggregate(Operator op) { return op >= Operator::kCount; }

// A comparison has any literal on its right.
struct Expression {
  Operator op = Operator::kLiteral;
  Type type = Type::kBool;
  Value literal{true};
  Field field;
  std::vector<Expression> operands;
  std::string label;  // Of an aggregate: how it was written.

  bool is_literal() const { return op == Operator::kLiteral; }
};

struct Stage;

// `{ condition }`
struct Filter {
  Expression condition;
};

// `left && right`, `left >> right` and so on.
struct Combination {
  // What a span on the right is to one on the left.
  enum class Relation { kBoth, kEither, kChild, kParent, kDescendant, kAncestor, kSibling };
  enum class Form {
    kPlain,    // The spans on the right that are so related.
    kNegated,  // Those that aren't.
    kUnion,    // The related spans of both sides.
  };

  Relation relation;
  Form form = Form::kPlain;
  std::vector<Stage> sides;

  bool is_structural() const { return relation >= Relation::kChild; }
};

// `first | second`
struct Pipeline {
  std::vector<Stage> stages;
};

// `count() > 2`
struct Having {
  Expression condition;
};

// `by(key)`
struct Grouping {
  Expression key;
  std::string label;
};

// `select(fields)`
struct Selection {
  std::vector<Field> fields;
};

// `coalesce()`
struct Coalescing {};

// Turns sets of one trace's spans into other such sets. The first is given all the spans as one set.
struct Stage {
  std::variant<Filter, Combination, Pipeline, Having, Grouping, Selection, Coalescing> node;
};

struct Metric;

// `spans | rate() by (fields)`
struct Aggregation {
  enum class Function { kRate, kCount, kMin, kMax, kSum, kAverage, kQuantile, kHistogram };

  Stage spans;
  Function function = Function::kRate;
  std::string name;
  std::optional<Field> argument;
  std::vector<double> levels;
  std::vector<Field> by;
};

// `spans | compare({ selection }, 10, from, to)`
struct Contrast {
  Stage spans;
  Stage selection;
  size_t values = 10;
  Window window;
};

// `metric | topk(5)`
struct TopK {
  std::shared_ptr<const Metric> metric;
  size_t count = 0;
  bool are_highest = true;
};

// `metric / metric`, `metric * 100` and `metric > 5`
struct Calculation {
  Operator op;
  std::vector<Metric> sides;
};

struct Metric {
  std::variant<double, Aggregation, Contrast, TopK, Calculation> node;
};

struct Query {
  std::variant<Stage, Metric> root;
  std::string search;  // The text of its first search for spans.
  std::optional<size_t> exemplars;
};

}  // namespace spanfold::traceql
