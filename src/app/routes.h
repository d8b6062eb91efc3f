#pragma once

#include "api/routes.h"

namespace spanfold::app {

// Every API's routes, and those that describe them.
net::Routes all_routes(const api::Services& services);

}  // namespace spanfold::app
