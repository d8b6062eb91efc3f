#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spanfold {

// One term of the filter syntax. What a key means is up to the subject that is filtered.
struct Term {
  enum class Operator {
    kEquals,    // key=value; repeats of a key mean any of them
    kDiffers,   // key!=value; also matches an absent value
    kContains,  // key~=text, in any case
  };

  std::string key;
  Operator op = Operator::kEquals;
  std::string value;

  // From a query parameter, whose name keeps the operator's first character: `service!` and `cart`.
  static Term from_parameter(std::string_view name, std::string_view value);
  // From `service!=cart`.
  static std::optional<Term> parse(std::string_view text);

  std::string parameter_name() const;
  // KEY, for a term on `attr.KEY`.
  std::optional<std::string_view> attribute_key() const;
};

using Terms = std::vector<Term>;

inline constexpr size_t kMostTerms = 200;

}  // namespace spanfold
