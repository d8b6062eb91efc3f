#include "query/render.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/overloaded.h"
#include "base/text.h"

namespace spanfold::query {
namespace {

Sql sign_of(Comparison comparison) {
  switch (comparison) {
    case Comparison::kAtLeast:
      return sql(">=");
    case Comparison::kAtMost:
      return sql("<=");
    case Comparison::kAbove:
      return sql(">");
    case Comparison::kBelow:
      return sql("<");
    case Comparison::kAmong:
      return sql("IN");
    case Comparison::kEquals:
    case Comparison::kContains:
      break;
  }
  return sql("=");
}

// Integers compare as such, since a double would round the long ones.
Sql compare_numbers(Comparison comparison, const Column& column, const Number& number) {
  constexpr std::string_view kDecimal = R"(^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$)";
  const Sql operand =
      parse_number<int64_t>(number.text) ? sql("toInt64({})", number.text) : sql("toFloat64({})", number.text);
  const Sql is_numeral = sql("match({}, {})", column.value, kDecimal);
  return all_of({column.type ? sql("{0} IN ('i', 'd') OR {0} = 's' AND {1}", *column.type, is_numeral) : is_numeral,
                 sql("ifNull(toInt64OrNull({0}) {1} {2}, toFloat64OrZero({0}) {1} {2})", column.value,
                     sign_of(comparison), operand)});
}

Sql compare_texts(Comparison comparison, const Column& column, const std::string& text) {
  if (comparison == Comparison::kContains) {
    return std::ranges::all_of(text, isascii) ? sql("positionCaseInsensitive({}, {}) > 0", column.as_text(), text)
                                              : sql("positionCaseInsensitiveUTF8({}, {}) > 0", column.as_text(), text);
  }
  if (!column.type || !column.may_be_array) return sql("{} = {}", column.value, text);
  return sql("({0} = {1} OR {2} = 'a' AND has(JSONExtract({0}, 'Array(String)'), {1}))", column.value, text,
             *column.type);
}

}  // namespace

Column attribute_column(std::string_view key) {
  const Column own = own_attribute_column(key);
  const Column resources = resource_attribute_column(key);
  return {.value = sql("if({}, {}, {})", *own.is_present, own.value, resources.value),
          .is_present = any_of({*own.is_present, *resources.is_present}),
          .type = sql("if({}, {}, {})", *own.is_present, *own.type, *resources.type)};
}

Column own_attribute_column(std::string_view key) {
  return {.value = sql("attributes[{}]", key),
          .is_present = sql("mapContains(attributes, {})", key),
          .type = sql("substring(concat(' ', attribute_types), indexOf(mapKeys(attributes), {}) + 1, 1)", key)};
}

Column resource_attribute_column(std::string_view key) {
  return {.value = sql("JSONExtractString(resource, {}, 2)", key),
          .is_present = sql("JSONHas(resource, {})", key),
          .type = sql("JSONExtractString(resource, {}, 1)", key)};
}

Sql render(const Test& test, const Column& column) {
  return std::visit(
      Overloaded{[&](const Number& number) { return compare_numbers(test.comparison, column, number); },
                 [&](const std::string& text) {
                   const Sql comparison = compare_texts(test.comparison, column, text);
                   // What is absent reads as the empty text, which only an empty operand can match.
                   return column.is_present && text.empty() ? all_of({*column.is_present, comparison}) : comparison;
                 },
                 [&](const auto& value) { return sql("{} {} {}", column.value, sign_of(test.comparison), value); }},
      test.operand);
}

Sql render(const Predicate& predicate, const std::function<Sql(const Test&)>& render_test) {
  const auto rendered = [&](const std::vector<Predicate>& parts) {
    std::vector<Sql> conditions;
    conditions.reserve(parts.size());
    for (const Predicate& part : parts) conditions.push_back(render(part, render_test));
    return conditions;
  };
  return std::visit(
      Overloaded{[&](const All& all) { return all_of(rendered(all.parts)); },
                 [&](const Any& any) { return any_of(rendered(any.parts)); },
                 [&](const Not& negation) { return sql("NOT ({})", render(*negation.part, render_test)); },
                 [&](const Test& test) { return render_test(test); }},
      predicate.node);
}

}  // namespace spanfold::query
