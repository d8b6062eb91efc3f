#pragma once

#include <array>
#include <span>
#include <string_view>

#include "store/table.h"

// A descriptor for each table of the schema (migrate/schema). A test holds the two against each other.
namespace spanfold::store {

// Every table. An unknown name gives null.
std::span<const Table* const> all_tables();
const Table* find_table(std::string_view name);
// Whether its rows are converted into those of another table.
bool is_predecessor(std::string_view name);
// How users know the table of this name.
std::string_view public_name_of(std::string_view name);
// The table that has this name, or a rollup or a view with it.
const Table* find_owner(std::string_view relation);

// Spans. Only traces/layout may name these.
extern const Table kSpans;
extern const Table kSpanShapes;
extern const Table kUnconvertedSpans;
extern const Rollup kTraceSummary;
extern const Rollup kResourceFacets;
extern const View kTraceTicks;
extern const View kTraceSummaryFromRaw;

extern const Table kServiceEdges;
extern const Table kLogs;

extern const Table kErrorEvents;
extern const Rollup kErrorsDaily;
extern const Rollup kErrorVersions;
extern const Table kErrorStates;
extern const Table kErrorHeirs;
extern const Table kErrorMerges;
extern const Table kSourceMaps;
extern const Table kUploadedFiles;

extern const Table kAlertRules;
extern const Table kAlerts;

// Those that copy GitLab's tables are found by name.
extern const Table kActivityState;
extern const Table kActivityErasedUsers;

extern const Table kErrorOwners;
extern const Table kAuditLog;
extern const Table kPinnedSpans;
extern const Table kPinnedLogs;

extern const Table kTokenUses;
extern const Table kTokens;
extern const Table kUnfinishedRestores;
extern const Table kWrongRollups;

// Tells of each shard's own parts, whatever their table.
extern const View kUncoveredDays;

}  // namespace spanfold::store
