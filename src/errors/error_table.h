#pragma once

#include <cstdint>
#include <string>

#include "store/batch.h"

namespace spanfold::errors {

// How ingest finds the repeats of error events. It never goes by the fingerprint, which an upgrade may change.
const store::Table& error_table();

Uint128 event_identity(const Tenant& tenant, Timestamp time, uint64_t id);

// The condition for the table's rows in a window.
std::string events_in(Window window, engine::Params& params);

}  // namespace spanfold::errors
