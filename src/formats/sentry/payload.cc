#include "formats/sentry/payload.h"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

namespace spanfold::formats::sentry {

Timestamp time_at(Element root, std::string_view pointer) {
  if (const auto seconds = element_at(root, pointer); seconds && seconds->is_number()) {
    return time_from_micros(std::llround(std::clamp(seconds->get_double().value(), 0.0, 1e11) * 1e6));
  }
  const std::string text(text_at(root, pointer));
  return parse_time(text, kEarliest).value_or(parse_time(text + "Z", kEarliest).value_or(kEarliest));
}

void for_each_pair(Element root, std::string_view pointer,
                   const std::function<void(std::string_view, Element)>& visit) {
  if (simdjson::dom::object members; root.at_pointer(pointer).get(members) == simdjson::SUCCESS) {
    for (const auto [key, value] : members) {
      if (!value.is_null()) visit(key, value);
    }
  }
  for (const Element pair : items_at(root, {pointer})) {
    if (const auto value = element_at(pair, "/1")) visit(text_at(pair, "/0"), *value);
  }
}

void copy_field(std::string_view key, Element root, Pointers pointers, Decoding& decoding) {
  for (const std::string_view pointer : pointers) {
    const auto element = element_at(root, pointer);
    const Value value = element ? read_plain_value(*element, decoding) : Value{};
    if (!value.text.empty()) return decoding.attributes.add({key, value});
  }
}

void copy_pairs(std::string_view prefix, Element root, std::string_view pointer, Decoding& decoding) {
  for_each_pair(root, pointer, [&](std::string_view key, Element value) {
    decoding.attributes.add({decoding.arena.copy(fmt::format("{}{}", prefix, key)), read_plain_value(value, decoding)});
  });
}

}  // namespace spanfold::formats::sentry
