#pragma once

#include <cstdint>

#include "model/tenant.h"
#include "store/store.h"

namespace spanfold::store {

// Of all the statements that are running for a tenant.
struct Progress {
  uint64_t rows_read = 0;
  uint64_t rows_to_read = 0;  // As far as the engine knows yet.
};

Progress read_progress(Store& store, const Tenant& tenant);

}  // namespace spanfold::store
