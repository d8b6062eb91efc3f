#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/erase.h"

namespace spanfold::traces {

// The spans that one of `attr.KEY=value` finds, and those with such an attribute on an event. `value` is not empty.
store::RowSet spans_carrying(std::span<const std::string> keys, std::string_view value);

}  // namespace spanfold::traces
