#pragma once

#include <string>
#include <string_view>

#include "demo/fleet.h"

namespace spanfold::demo {

// What a service throws when something that it called has failed.
std::string_view wrapper_exception(Service service);

// As the service's runtime prints it, with `function` on top.
std::string stack_trace(Service service, std::string_view function, std::string_view type, std::string_view message);

}  // namespace spanfold::demo
