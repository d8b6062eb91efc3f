#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spanfold {

// One term of the filter syntax. What a key means is up to the subject that is filtered.
struct Term {
  enum class Operator {
    kEquals,    // key=value; repeats of a key mean any of them
    kDiffers,   // key!=value; also matches an absent value
    kContains,  // key~=text, in any case
    kAtLeast,   // key>=number
    kAtMost,
    kAbove,  // key>number
    kBelow,
  };

  std::string key;
  Operator op = Operator::kEquals;
  std::string value;

  // From a query parameter, whose name keeps the operator's first character: `service!` and `cart`.
  // `key>5` has no equals sign, so all of it is the name.
  static Term from_parameter(std::string_view name, std::string_view value);
  // From `service!=cart`.
  static std::optional<Term> parse(std::string_view text);

  std::pair<std::string, std::string> to_parameter() const;

  bool compares() const { return op >= Operator::kAtLeast; }
  // KEY, for a term on `attr.KEY`.
  std::optional<std::string_view> attribute_key() const;
};

using Terms = std::vector<Term>;

inline constexpr size_t kMostTerms = 200;

}  // namespace spanfold
