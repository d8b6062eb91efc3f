#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "store/batch.h"

namespace spanfold::errors {

// How ingest finds the repeats of error events. It never goes by the fingerprint, which an upgrade may change.
const store::Table& error_table();

Uint128 event_identity(const Tenant& tenant, Timestamp time, uint64_t id);

// The condition for the table's rows in a window.
std::string events_in(Window window, engine::Params& params);

// Ends a statement that reads only narrow columns. A window leaves rows in nearly every granule, so to filter before
// reading the other columns would skip nothing, and costs a third more.
inline constexpr std::string_view kPlainScan = "SETTINGS optimize_move_to_prewhere = 0";

}  // namespace spanfold::errors
