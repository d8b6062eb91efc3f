#pragma once

#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <string>

#include "store/store.h"

namespace spanfold::store {

// The rollups that are missing or broken on each day, whose answers come from raw rows meanwhile.
// Newest first, which is the order that they are missed in.
using Gaps = std::map<Day, std::set<std::string>, std::greater<>>;

Gaps find_gaps(Store& store);

// Builds the rollups that a day lacks, while ingest and queries go on. Harmless when repeated or interrupted:
// a part has a rollup whole or not at all.
void backfill(Store& store, Day day, const std::stop_token& cancel = {});

}  // namespace spanfold::store
