#pragma once

#include <string>
#include <string_view>

#include "errors/grouping/places.h"
#include "errors/stacks/stack.h"

namespace spanfold::errors {

// What counts of an exception's message. Much of it doesn't once there is a place to go by.
std::string wording_of(const Exception& exception, const Place& place);

// Whether a JavaScript engine wrote the message. Each has its own words for the same fault.
bool is_engine_message(const Exception& exception);

// A message's template, with a value in the place of each placeholder.
std::string with_values(std::string_view pattern);

}  // namespace spanfold::errors
