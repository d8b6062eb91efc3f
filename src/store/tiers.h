#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "engine/params.h"
#include "store/reader.h"

namespace spanfold::store {

// A rollup by time. Its view has the columns `tenant`, `day` and `bucket`, the bucket's first minute since the epoch.
struct Tier {
  std::string_view rollup;
  std::chrono::minutes width;
};

// Coarsest first; each width is a multiple of the next.
using Tiers = std::span<const Tier>;

// Cuts a window into whole buckets of the coarsest tier, then of the next, and so on.
// Element i holds the stretches that tier i serves; the last element holds the rest, for raw rows.
std::vector<std::vector<Window>> split_window(Window window, Tiers tiers);

// One question, asked of a tier and of raw rows, with the same columns. In both, `$where` stands for the condition
// on tenant and time, and in the first `$rollup` for the tier's view.
struct TieredSelect {
  std::string rollup_sql;
  std::string raw_sql;
  // The raw table's condition for the rows in a window.
  std::function<std::string(Window, engine::Params&)> raw_window;
};

// A UNION ALL that sees every row of the window exactly once, each through the coarsest tier that covers it.
// With rollups off, that is the raw statement alone.
std::string select_tiers(Reader& reader, Window window, Tiers tiers, const TieredSelect& select,
                         engine::Params& params);

}  // namespace spanfold::store
