#include "query/term.h"

#include <array>

namespace spanfold {

namespace {

// By operator. In a parameter, an equals sign follows all but the last two.
constexpr std::array<std::string_view, 7> kSigns{"", "!", "~", ">", "<", ">", "<"};

}  // namespace

Term Term::from_parameter(std::string_view name, std::string_view value) {
  for (const Operator op : {Operator::kDiffers, Operator::kContains, Operator::kAtLeast, Operator::kAtMost}) {
    if (name.ends_with(kSigns[std::to_underlying(op)]))
      return {std::string(name.substr(0, name.size() - 1)), op, std::string(value)};
  }
  if (const size_t sign = name.find_first_of("<>"); sign != std::string_view::npos && value.empty()) {
    return {std::string(name.substr(0, sign)), name[sign] == '>' ? Operator::kAbove : Operator::kBelow,
            std::string(name.substr(sign + 1))};
  }
  return {std::string(name), Operator::kEquals, std::string(value)};
}

std::optional<Term> Term::parse(std::string_view text) {
  const size_t sign = text.find_first_of("=<>");
  if (sign == 0 || sign == std::string_view::npos) return std::nullopt;
  const size_t equals = text.find('=');
  return equals == std::string_view::npos ? from_parameter(text, "")
                                          : from_parameter(text.substr(0, equals), text.substr(equals + 1));
}

std::pair<std::string, std::string> Term::to_parameter() const {
  const std::string name = key + std::string(kSigns[std::to_underlying(op)]);
  return op >= Operator::kAbove ? std::pair(name + value, std::string()) : std::pair(name, value);
}

std::optional<std::string_view> Term::attribute_key() const {
  constexpr std::string_view kPrefix = "attr.";
  if (!key.starts_with(kPrefix) || key == kPrefix) return std::nullopt;
  return std::string_view(key).substr(kPrefix.size());
}

}  // namespace spanfold
