#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "store/store.h"

namespace spanfold::store {

struct Holdings {
  uint64_t spans = 0;
  uint64_t errors = 0;
};

// Every tenant that has telemetry, activity or a token, by name.
std::map<std::string, Holdings> list_tenants(Store& store, const std::stop_token& cancel = {});

}  // namespace spanfold::store
