#include "formats/json_pointer.h"

namespace spanfold::formats {

std::optional<Element> element_at(Element root, std::string_view pointer) {
  Element element;
  if (root.at_pointer(pointer).get(element) != simdjson::SUCCESS || element.is_null()) return std::nullopt;
  return element;
}

std::string_view text_at(Element root, std::string_view pointer) {
  const auto element = element_at(root, pointer);
  return element && element->is_string() ? element->get_string().value() : "";
}

std::string_view first_text_at(Element root, Pointers pointers) {
  for (const std::string_view pointer : pointers) {
    if (const std::string_view text = text_at(root, pointer); !text.empty()) return text;
  }
  return "";
}

bool is_true_at(Element root, std::string_view pointer) {
  const auto element = element_at(root, pointer);
  return element && element->is_bool() && element->get_bool().value();
}

std::vector<Element> items_at(Element root, Pointers pointers) {
  std::vector<Element> items;
  for (const std::string_view pointer : pointers) {
    simdjson::dom::array array;
    if (root.at_pointer(pointer).get(array) != simdjson::SUCCESS) continue;
    for (const Element item : array) items.push_back(item);
    break;
  }
  return items;
}

}  // namespace spanfold::formats
