#pragma once

#include "activity/layout/rows.h"
#include "activity/layout/state.h"

// Each write is on disk on return. One that fails may have stored some of its rows, and is harmless to repeat.
namespace spanfold::activity {

// Upserts rows as the newest version. Of several with one key, the last counts, or of authorizations the highest.
void upload_rows(WriteAccess& access, Rows rows, std::optional<Timestamp> given_version = std::nullopt);

// Upserts rows that were read from PostgreSQL after `version` was handed out. It is harmless when repeated or late.
// Deletions spare the events created before `keep_before`.
void sync_rows(WriteAccess& access, Rows rows, Timestamp version, Timestamp keep_before);

struct Spared {
  Timestamp events_before;
  bool reported = true;  // The rows from pipelines and webhooks.
};

// Ends a table's copy that was made as `version`, by deleting the rows that it didn't bring. Returns their number.
size_t sweep(WriteAccess& access, const Table& table, Timestamp version, Spared spared);

}  // namespace spanfold::activity
