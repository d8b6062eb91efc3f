#include "store/attribute_match.h"

namespace spanfold::store {
namespace {

std::string holds_value(std::string_view type, std::string_view text) {
  return fmt::format(
      "({1} = {{value:String}} OR {0} = 'a' AND has(JSONExtract({1}, 'Array(String)'), {{value:String}}))", type, text);
}

}  // namespace

AttributeMatch::AttributeMatch(std::span<const std::string> keys, std::string_view value) {
  params_.set("value", value);
  for (const std::string& key : keys) keys_.push_back(params_.bind("String", key));
}

std::string AttributeMatch::in_columns() const {
  std::string condition = "false";
  for (const std::string& key : keys_) {
    condition +=
        " OR " +
        holds_value(fmt::format("substring(attribute_types, greatest(indexOf(mapKeys(attributes), {}), 1), 1)", key),
                    fmt::format("attributes[{}]", key));
  }
  return fmt::format("({})", condition);
}

std::string AttributeMatch::in_json(std::string_view object) const {
  std::string condition = "false";
  for (const std::string& key : keys_) {
    condition += " OR " + holds_value(fmt::format("JSONExtractString({}, {}, 1)", object, key),
                                      fmt::format("JSONExtractString({}, {}, 2)", object, key));
  }
  return fmt::format("({})", condition);
}

}  // namespace spanfold::store
