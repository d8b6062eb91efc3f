#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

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

using Findings = std::vector<Finding>;

inline constexpr std::array<std::string_view, 5> kProblemNames{"differs", "damaged_rollup", "damaged_rows", "set_aside",
                                                               "missing_shapes"};

inline bool is_about_rows(const Finding& finding) { return finding.rollup.empty(); }

// What is wrong, and the fix.
std::string explain(const Finding& finding);

}  // namespace spanfold::store
