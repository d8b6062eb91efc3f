#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "base/finally.h"
#include "query/traceql/lexer.h"
#include "query/traceql/syntax.h"

namespace spanfold::traceql {

inline constexpr size_t kMostNesting = 64;
inline constexpr size_t kMostOperators = 500;

// How tightly an operator binds. As in Tempo, `&&` and `||` are alike, and apply from left to right.
enum class Binding { kPipe, kLogic, kComparison, kSum, kProduct, kPower };

struct Infix {
  std::string_view symbol;
  Binding binding;
  Operator op;

  // The least that an operator within its right operand has.
  Binding right_binding() const {
    return binding == Binding::kPower ? binding : static_cast<Binding>(std::to_underlying(binding) + 1);
  }
};

std::optional<Infix> find_infix(std::string_view symbol);

// Reads what stands between braces, and holds a query to its limits.
class ExpressionParser {
 public:
  // With `allows_gaps`, a comparison that lacks its right operand is true.
  ExpressionParser(Lexer& lexer, bool allows_gaps) : lexer_(lexer), allows_gaps_(allows_gaps) {}

  Expression expression(Binding least = Binding::kLogic);
  Field field();
  // `(field, field)`
  std::vector<Field> fields();

  // Counts one more level of the tree, for as long as the result lives.
  [[nodiscard]] auto level() {
    deepen();
    return Finally([this, outer = depth_ - 1] { depth_ = outer; });
  }
  // Counts an operator that makes the tree one level deeper.
  void deepen();

  // Calls a function of typing.h, and blames its complaint on an offset.
  auto checked(size_t offset, const auto& make) {
    if (++operators_ > kMostOperators)
      lexer_.refuse(offset, "there are over " + std::to_string(kMostOperators) + " operators");
    try {
      return make();
    } catch (const std::invalid_argument& complaint) {
      lexer_.refuse(offset, complaint.what());
    }
  }

 private:
  Expression operand();
  Expression word();

  Lexer& lexer_;
  const bool allows_gaps_;
  size_t depth_ = 0;
  size_t operators_ = 0;
};

}  // namespace spanfold::traceql
