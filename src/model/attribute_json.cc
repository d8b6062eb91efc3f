#include "model/attribute_json.h"

#include <cmath>
#include <vector>

#include "base/json.h"
#include "base/text.h"

namespace spanfold {

void write_plain_json(JsonWriter& out, Attributes attributes) {
  out.begin_object();
  for (const auto& [key, value] : attributes) {
    const bool is_nested = value.type == ValueType::kArray || value.type == ValueType::kMap;
    is_nested ? out.key(key).value_from_text(value.text) : out.key(key).value(to_plain_json(value));
  }
  out.end_object();
}

json::value to_plain_json(const Value& value) {
  switch (value.type) {
    case ValueType::kEmpty:
      return nullptr;
    case ValueType::kBool:
      return value.text == "true";
    case ValueType::kInt:
      return parse_number<int64_t>(value.text).value();
    case ValueType::kDouble:
      if (const double number = parse_number<double>(value.text).value(); std::isfinite(number)) return number;
      break;
    case ValueType::kArray:
    case ValueType::kMap:
      return parse_json(value.text);
    case ValueType::kString:
    case ValueType::kBytes:
      break;
  }
  return json::string(value.text);
}

json::object to_plain_json(Attributes attributes) {
  json::object object(attributes.size());
  for (const auto& [key, value] : attributes) object.emplace(key, to_plain_json(value));
  return object;
}

Value value_from_plain_json(const json::value& value, Arena& arena) {
  switch (value.kind()) {
    case json::kind::null:
      return {};
    case json::kind::bool_:
      return Value::of_bool(value.get_bool());
    case json::kind::int64:
      return Value::of_int(value.get_int64(), arena);
    case json::kind::uint64:  // Past the largest integer attribute; a string keeps every digit.
      return Value::of_string(arena.copy(to_text(value)));
    case json::kind::double_:
      return Value::of_double(value.get_double(), arena);
    case json::kind::string:
      return Value::of_string(arena.copy(value.get_string()));
    case json::kind::array:
    case json::kind::object:
      break;
  }
  return {value.is_array() ? ValueType::kArray : ValueType::kMap, arena.copy(to_text(value))};
}

json::object to_typed_json(Attributes attributes) {
  json::object object(attributes.size());
  for (const auto& [key, value] : attributes) {
    object.emplace(key, json::array{json::string(1, static_cast<char>(value.type)), value.text});
  }
  return object;
}

Attributes attributes_from_typed_json(const json::value& object, Arena& arena) {
  std::vector<Attribute> attributes;
  for (const auto& [key, typed] : object.as_object()) {
    const auto type = static_cast<ValueType>(typed.at(0).as_string().at(0));
    attributes.push_back({arena.copy(key), {type, arena.copy(typed.at(1).as_string())}});
  }
  return arena.copy<Attribute>(attributes);
}

}  // namespace spanfold
