#include "formats/nested_value.h"

#include "formats/json_reading.h"

namespace spanfold::formats {

void for_each_inner(const Value& nested, const std::function<void(const Attribute&)>& visit) {
  Tally unused;
  Decoding decoding(unused);
  JsonParser parser;
  const Element root = parser.parse(nested.text, unused);
  if (nested.type == ValueType::kArray) {
    for_each_item(root, decoding, [&](Element item) { visit({{}, read_plain_value(item, decoding)}); });
  } else {
    for (const auto [key, value] : simdjson::dom::object(root)) visit({key, read_plain_value(value, decoding)});
  }
}

}  // namespace spanfold::formats
