#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/json_reading.h"

// Looks values up in JSON of which every field is optional. One of the wrong type counts as absent.
namespace spanfold::formats {

// JSON pointers, of which the first that leads to a value counts.
using Pointers = std::initializer_list<std::string_view>;

std::optional<Element> element_at(Element root, std::string_view pointer);
std::string_view text_at(Element root, std::string_view pointer);
std::string_view first_text_at(Element root, Pointers pointers);
bool is_true_at(Element root, std::string_view pointer);
std::vector<Element> items_at(Element root, Pointers pointers);

}  // namespace spanfold::formats
