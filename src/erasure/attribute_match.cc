#include "erasure/attribute_match.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "base/json.h"

namespace spanfold::erasure {
namespace {

using Form = store::AttributeSite::Form;

Sql holds_value(const Sql& type, const Sql& text, std::string_view value) {
  return sql("{1} = {2} OR {0} = 'a' AND has(JSONExtract({1}, 'Array(String)'), {2})", type, text, value);
}

Sql in_columns(const AttributeMatch& match) {
  std::vector<Sql> conditions;
  for (const std::string& key : match.keys) {
    const Sql type = sql("substring(attribute_types, greatest(indexOf(mapKeys(attributes), {}), 1), 1)", key);
    conditions.push_back(holds_value(type, sql("attributes[{}]", key), match.value));
  }
  return any_of(conditions);
}

// `object` is a text of typed JSON (model/attribute_json.h) and any path into it: `scope, 'attributes'`.
Sql in_json(const AttributeMatch& match, const Sql& object) {
  std::vector<Sql> conditions;
  for (const std::string& key : match.keys) {
    const auto element = [&](uint64_t place) {
      return sql("JSONExtractString({}, {}, {})", object, key, Sql::number(place));
    };
    conditions.push_back(holds_value(element(1), element(2), match.value));
  }
  return any_of(conditions);
}

}  // namespace

Sql AttributeMatch::at(const store::AttributeSite& site) const {
  if (site.form == Form::kColumns) return in_columns(*this);
  const Sql column = Sql::name(site.column);
  if (site.form == Form::kJson) return in_json(*this, column);
  if (site.form == Form::kJsonItem) return in_json(*this, sql("{}, 'attributes'", column));
  if (site.form == Form::kValue)
    return std::ranges::count(keys, site.member) > 0 ? sql("{} = {}", column, value) : sql("false");

  // Most lists have none of the keys, and taking a long one apart costs several copies of it.
  const auto quoted = keys | std::views::transform([](const std::string& key) { return to_text(json::string(key)); });
  return sql("arrayExists(item -> {1}, JSONExtractArrayRaw(if(multiSearchAny({0}, {2}), {0}, ''), {3}))", column,
             in_json(*this, sql("item, 'attributes'")), quoted, site.member);
}

}  // namespace spanfold::erasure
