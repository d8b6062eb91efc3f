#include "query/term.h"

namespace spanfold {

Term Term::from_parameter(std::string_view name, std::string_view value) {
  Operator op = Operator::kEquals;
  if (name.ends_with('!')) op = Operator::kDiffers;
  if (name.ends_with('~')) op = Operator::kContains;
  if (op != Operator::kEquals) name.remove_suffix(1);
  return {std::string(name), op, std::string(value)};
}

std::optional<Term> Term::parse(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
  return from_parameter(text.substr(0, equals), text.substr(equals + 1));
}

std::string Term::parameter_name() const {
  if (op == Operator::kEquals) return key;
  return key + (op == Operator::kDiffers ? '!' : '~');
}

std::optional<std::string_view> Term::attribute_key() const {
  constexpr std::string_view kPrefix = "attr.";
  if (!key.starts_with(kPrefix) || key == kPrefix) return std::nullopt;
  return std::string_view(key).substr(kPrefix.size());
}

}  // namespace spanfold
