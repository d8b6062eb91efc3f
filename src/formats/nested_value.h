#pragma once

#include <functional>
#include <string_view>

#include "model/attribute.h"

namespace spanfold::formats {

// Calls `visit` with each item of an array, whose keys are empty, or of a map.
void for_each_inner(const Value& nested, const std::function<void(const Attribute&)>& visit);

}  // namespace spanfold::formats
