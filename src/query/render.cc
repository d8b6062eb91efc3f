#include "query/render.h"

#include <algorithm>

#include "base/overloaded.h"

namespace spanfold::query {
namespace {

Sql render_comparison(const Test& test, const Column& column) {
  const Sql operand = std::visit([](const auto& value) { return Sql::value(value); }, test.operand);
  switch (test.comparison) {
    case Comparison::kEquals:
      return sql("{} = {}", column.value, operand);
    case Comparison::kContains:
      return std::ranges::all_of(std::get<std::string>(test.operand), isascii)
                 ? sql("positionCaseInsensitive({}, {}) > 0", column.as_text(), operand)
                 : sql("positionCaseInsensitiveUTF8({}, {}) > 0", column.as_text(), operand);
    case Comparison::kAtLeast:
      return sql("{} >= {}", column.value, operand);
    case Comparison::kAtMost:
      return sql("{} <= {}", column.value, operand);
    case Comparison::kAmong:
      return sql("{} IN {}", column.value, operand);
  }
  std::unreachable();
}

Sql render_test(const Test& test, const Column& column) {
  const auto* text = std::get_if<std::string>(&test.operand);
  const Sql comparison = render_comparison(test, column);
  // What is absent reads as the empty text, which only an empty operand can match.
  return column.is_present && text != nullptr && text->empty() ? all_of({*column.is_present, comparison}) : comparison;
}

}  // namespace

Column attribute_column(std::string_view key) {
  return {.value = sql("if(mapContains(attributes, {0}), attributes[{0}], JSONExtractString(resource, {0}, 2))", key),
          .is_present = sql("mapContains(attributes, {0}) OR JSONHas(resource, {0})", key)};
}

Column own_attribute_column(std::string_view key) {
  return {.value = sql("attributes[{}]", key), .is_present = sql("mapContains(attributes, {})", key)};
}

Sql render(const Predicate& predicate, const std::function<Column(const Field&)>& column_of) {
  const auto rendered = [&](const std::vector<Predicate>& parts) {
    std::vector<Sql> conditions;
    conditions.reserve(parts.size());
    for (const Predicate& part : parts) conditions.push_back(render(part, column_of));
    return conditions;
  };
  return std::visit(Overloaded{[&](const All& all) { return all_of(rendered(all.parts)); },
                               [&](const Any& any) { return any_of(rendered(any.parts)); },
                               [&](const Not& negation) { return sql("NOT ({})", render(*negation.part, column_of)); },
                               [&](const Test& test) { return render_test(test, column_of(test.field)); }},
                    predicate.node);
}

}  // namespace spanfold::query
