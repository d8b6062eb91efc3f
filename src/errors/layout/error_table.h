#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ingest/batch.h"

namespace spanfold::errors {

// How ingest finds the repeats of error events. It never goes by the fingerprint, which an upgrade may change.
const ingest::Target& error_target();

Uint128 event_identity(const Tenant& tenant, Timestamp time, uint64_t id);

// The condition for the table's rows in a window.
Sql events_in(Window window);

// What follows FROM, for the tenant's events that meet a condition.
Sql from_events(const store::Reader& reader, const Sql& condition);

// Ends a statement that reads only narrow columns. A window leaves rows in nearly every granule, so to filter before
// reading the other columns would skip nothing, and costs a third more.
inline constexpr std::string_view kPlainScan = "SETTINGS optimize_move_to_prewhere = 0";

// The condition for the events whose standing will hardly change any more. A failed span is given longest, since the
// error that it echoes may come from another service.
Sql is_settled();

}  // namespace spanfold::errors
