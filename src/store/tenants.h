#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "store/store.h"

namespace spanfold::store {

// A tenant's rows in the tables that have a rollup to count them, by table.
using Holdings = std::map<std::string_view, uint64_t>;

// Every tenant that has telemetry, activity or a token, by name.
std::map<std::string, Holdings> list_tenants(Store& store, const std::stop_token& cancel = {});

}  // namespace spanfold::store
