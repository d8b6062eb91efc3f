#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/time.h"
#include "engine/sql.h"
#include "store/reader.h"
#include "store/table.h"

namespace spanfold::store {

// Rollups by time, coarsest first. Each width is a multiple of the next.
using Tiers = std::vector<Rollup>;

// What a question needs of a rollup.
struct Needs {
  std::set<std::string> columns;  // That it filters or groups by.
  bool durations = false;         // Besides the count.
};

// For each width, the table's smallest rollup that meets the needs. None when they take raw rows.
Tiers choose_tiers(const Table& table, const Needs& needs);

// Cuts a window into whole buckets of the coarsest tier, then of the next, and so on.
// Element i holds the stretches that tier i serves; the last element holds the rest, for raw rows.
std::vector<std::vector<Window>> split_window(Window window, const Tiers& tiers);

// One question, asked of tiers and of raw rows.
struct TieredSelect {
  const Table& table;
  std::function<Sql(Window)> raw_window;  // The table's condition for the rows in a window.
  Sql filter;
  // Gives the same columns for each source. `from` is what follows FROM, with its conditions.
  std::function<Sql(const Sql& from, bool is_raw)> select;
  // Where a rollup can't be given `filter` itself.
  std::optional<Sql> rollup_filter;
  // On the rollups' keys: the rows that they can't answer for, which are read raw throughout the window.
  std::optional<Sql> raw_only;
};

// A UNION ALL that sees every row of the window exactly once, each through the coarsest tier that covers it.
// With rollups off, that is the raw statement alone.
Sql select_tiers(Reader& reader, Window window, Tiers tiers, const TieredSelect& question);

}  // namespace spanfold::store
