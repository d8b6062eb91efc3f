#pragma once

#include <array>
#include <map>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "store/catalog.h"
#include "store/store.h"

namespace spanfold::store {

struct Finding {
  enum class Problem {
    kDiffers,        // A rollup isn't what its raw rows give.
    kDamagedRollup,  // A rollup's files fail their checksums.
    kDamagedRows,    // So do those of the raw rows, which nothing here can bring back.
    kSetAside,       // Such a part, out of service in the table's folder `detached`.
    kMissingShapes,  // Rows refer to entries that their dictionary lacks.
  };

  Problem problem;
  std::string table;
  std::string rollup;  // Empty when it is about raw rows.
  std::string part;    // For kSetAside, its path.
  bool repaired = false;
};

inline constexpr std::array<std::string_view, 5> kProblemNames{"differs", "damaged_rollup", "damaged_rows", "set_aside",
                                                               "missing_shapes"};

// What is wrong, and the fix.
std::string explain(const Finding& finding);

struct VerifyOptions {
  // Rebuilds the rollups that are wrong, and sets damaged parts aside so that the rest can be read.
  bool repair = false;
  std::stop_token cancel;
};

// Takes the parts whose rows were found damaged out of service, on the replica that they were found on.
void set_aside(const Partition& partition, const std::vector<Finding>& findings, const std::stop_token& cancel = {});

// The days that there is something to verify on, oldest first. The first may be kUndated (catalog.h).
std::vector<Day> stored_days(Store& store);

// The damaged parts whose rows the answers lack.
size_t count_set_aside(Store& store);

// Checks a day's files, on every replica, against their checksums, and each rollup against the raw rows, while ingest
// goes on. A rollup that is found wrong is not read for that day until it is repaired. One that awaits its backfill is
// no fault.
std::vector<Finding> verify(Store& store, Day day, const VerifyOptions& options = {});
// The same for several days, which is much quicker for small ones.
std::map<Day, std::vector<Finding>> verify_days(Store& store, std::span<const Day> days,
                                                const VerifyOptions& options = {});

// The engine doesn't sync the rollups that an insert or a mutation writes, and at start it doesn't read their data.
// This checks those that a power cut could have caught, and rebuilds the damaged ones.
std::vector<Finding> repair_last_writes(Store& store, engine::Engine& node, const std::stop_token& cancel = {});

}  // namespace spanfold::store
