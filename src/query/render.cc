#include "query/render.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "query/traceql/operators.h"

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
    case Comparison::kDiffers:
      return sql("!=");
    default:
      return sql("=");
  }
}

// Integers compare as such, since a double would round the long ones.
Sql compare_numeral(Comparison comparison, const Sql& numeral, const Sql& number) {
  return sql("ifNull(toInt64OrNull({0}) {1} {2}, toFloat64OrZero({0}) {1} {2})", numeral, sign_of(comparison), number);
}

Sql compare_numbers(Comparison comparison, const Column& column, const Number& number) {
  constexpr std::string_view kDecimal = R"(^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$)";
  const Sql operand =
      parse_number<int64_t>(number.text) ? sql("toInt64({})", number.text) : sql("toFloat64({})", number.text);
  const Sql is_numeral = sql("match({}, {})", column.value, kDecimal);
  return all_of({column.type ? sql("{0} IN ('i', 'd') OR {0} = 's' AND {1}", *column.type, is_numeral) : is_numeral,
                 compare_numeral(comparison, column.value, operand)});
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

Sql number_in(const traceql::Value& literal) {
  if (const auto* real = literal.as<double>()) return Sql::value(*real);
  return Sql::value(static_cast<int64_t>(literal.number().value_or(0)));
}

// `text` stands for a value of the literal's type.
Sql compare_scalar(Comparison comparison, const Sql& text, const traceql::Value& literal) {
  if (literal.number()) return compare_numeral(comparison, text, number_in(literal));
  if (comparison != Comparison::kMatches && comparison != Comparison::kMismatches)
    return sql("{} {} {}", text, sign_of(comparison), literal.text());
  const Sql matches = sql("match({}, {})", text, traceql::anchored(literal.text()));
  return comparison == Comparison::kMatches ? matches : sql("NOT {}", matches);
}

Sql compare_elements(Comparison comparison, const Sql& array, const traceql::Value& literal) {
  const bool is_text = literal.as<std::string>() != nullptr;
  const std::string_view openings = is_text ? "\"" : literal.number() ? "-0123456789" : "tf";
  const Sql passes = sql("item -> position({}, left(item, 1)) > 0 AND {}", openings,
                         compare_scalar(comparison, is_text ? sql("JSONExtractString(item)") : sql("item"), literal));
  if (comparison != Comparison::kDiffers && comparison != Comparison::kMismatches)
    return sql("arrayExists({}, JSONExtractArrayRaw({}))", passes, array);
  return sql("{1} != '[]' AND arrayAll({0}, JSONExtractArrayRaw({1}))", passes, array);
}

Sql compare_typed(Comparison comparison, const Column& column, const traceql::Value& literal) {
  if (!column.type) {
    if (literal.number()) return sql("{} {} {}", column.value, sign_of(comparison), number_in(literal));
    return compare_scalar(comparison, literal.as<std::string>() != nullptr ? column.as_text() : column.value, literal);
  }
  if (comparison == Comparison::kPresent) return sql("{} NOT IN ('', ' ', 'n')", *column.type);
  const Sql types = literal.number()                ? sql("('i', 'd')")
                    : literal.as<bool>() != nullptr ? sql("('b')")
                                                    : sql("('s', 'x', 'm')");
  // An index on the values can serve this form. A double writes such an integer in the same way.
  const auto* integer = literal.as<int64_t>();
  const bool is_plain_integer =
      comparison == Comparison::kEquals && integer != nullptr && *integer > 0 && *integer < 1'000'000'000'000;
  const Sql scalar = sql("{} IN {} AND {}", *column.type, types,
                         is_plain_integer ? sql("{} = {}", column.value, literal.text())
                                          : compare_scalar(comparison, column.value, literal));
  if (!column.may_be_array) return all_of({scalar});
  return any_of({scalar, sql("{} = 'a' AND {}", *column.type, compare_elements(comparison, column.value, literal))});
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

Column json_attribute_column(const Sql& object, std::string_view key) {
  return {.value = sql("JSONExtractString({}, {}, 2)", object, key),
          .is_present = sql("JSONHas({}, {})", object, key),
          .type = sql("JSONExtractString({}, {}, 1)", object, key)};
}

Column resource_attribute_column(std::string_view key) { return json_attribute_column(sql("resource"), key); }

Sql render(const Test& test, const Column& column) {
  return std::visit(
      Overloaded{[&](const Number& number) { return compare_numbers(test.comparison, column, number); },
                 [&](const std::string& text) {
                   const Sql comparison = compare_texts(test.comparison, column, text);
                   // What is absent reads as the empty text, which only an empty operand can match.
                   return column.is_present && text.empty() ? all_of({*column.is_present, comparison}) : comparison;
                 },
                 [&](const traceql::Value& literal) { return compare_typed(test.comparison, column, literal); },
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
                 [&](const Test& test) { return render_test(test); },
                 [](const Selected&) -> Sql { fail(Fault::kInternal, "a search of whole traces has no SQL"); }},
      predicate.node);
}

}  // namespace spanfold::query
