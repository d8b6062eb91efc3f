#include "store/rollups/tiers.h"

#include <algorithm>
#include <map>
#include <utility>

namespace spanfold::store {
namespace {

bool meets(const Rollup& rollup, const Needs& needs) {
  const auto has = [&](const std::string& column) { return std::ranges::count(rollup.keys, column) > 0; };
  return !rollup.count_column.empty() && (rollup.has_durations || !needs.durations) &&
         std::ranges::all_of(needs.columns, has);
}

Sql in_any(const std::vector<Window>& windows, const std::function<Sql(Window)>& in_window) {
  std::vector<Sql> conditions;
  std::ranges::transform(windows, std::back_inserter(conditions), in_window);
  return any_of(conditions);
}

Sql buckets_in(Window window) {
  return sql("bucket >= {} AND bucket < {}", minute_of(window.from), minute_of(window.to));
}

}  // namespace

Tiers choose_tiers(const Table& table, const Needs& needs) {
  Tiers tiers;
  for (const Rollup* rollup : table.rollups) {
    if (!meets(*rollup, needs)) continue;
    // Of two with one width, the later is smaller if its keys are among the earlier's.
    const auto same = std::ranges::find(tiers, rollup->width, &Rollup::width);
    const auto is_key_of_same = [&](std::string_view key) { return std::ranges::count(same->keys, key) > 0; };
    if (same == tiers.end()) {
      tiers.push_back(*rollup);
    } else if (std::ranges::all_of(rollup->keys, is_key_of_same)) {
      *same = *rollup;
    }
  }
  std::ranges::sort(tiers, std::greater(), &Rollup::width);
  return tiers;
}

std::vector<std::vector<Window>> split_window(Window window, const Tiers& tiers) {
  std::vector<std::vector<Window>> stretches;
  std::vector<Window> rest;
  if (!window.empty()) rest.push_back(window);
  for (const Rollup& tier : tiers) {
    std::vector<Window>& served = stretches.emplace_back();
    for (const Window piece : std::exchange(rest, {})) {
      const Window whole{align_down(piece.from + tier.width - Duration(1), tier.width),
                         align_down(piece.to, tier.width)};
      if (whole.empty()) {
        rest.push_back(piece);
        continue;
      }
      served.push_back(whole);
      if (piece.from < whole.from) rest.push_back({piece.from, whole.from});
      if (whole.to < piece.to) rest.push_back({whole.to, piece.to});
    }
  }
  stretches.push_back(rest);
  return stretches;
}

Sql select_tiers(Reader& reader, Window window, Tiers tiers, const TieredSelect& question) {
  if (!reader.uses_rollups()) tiers.clear();
  const std::vector<std::vector<Window>> stretches = split_window(window, tiers);
  std::vector<Sql> branches;
  std::vector<Sql> left_for_raw;
  for (size_t i = 0; i < tiers.size(); ++i) {
    if (stretches[i].empty()) continue;
    std::vector conditions{in_any(stretches[i], buckets_in), question.rollup_filter.value_or(question.filter)};
    if (question.raw_only) conditions.push_back(sql("NOT {}", *question.raw_only));
    if (const std::vector<Day> gaps = reader.use_rollup(tiers[i]); !gaps.empty()) {
      conditions.push_back(sql("toUInt16(day) NOT IN {}", gaps));
      left_for_raw.push_back(sql("{} AND toUInt16(day) IN {}", in_any(stretches[i], question.raw_window), gaps));
    }
    branches.push_back(question.select(reader.from(tiers[i], all_of(conditions)), /*is_raw=*/false));
  }
  if (!stretches.back().empty()) left_for_raw.push_back(in_any(stretches.back(), question.raw_window));
  if (question.raw_only && !branches.empty())
    left_for_raw.push_back(all_of({question.raw_window(window), *question.raw_only}));

  // An empty window needs a statement too.
  if (branches.empty() || !left_for_raw.empty()) {
    reader.use_raw();
    const Sql rows = reader.from(question.table, all_of({any_of(left_for_raw), question.filter}));
    branches.push_back(question.select(rows, /*is_raw=*/true));
  }
  return join(branches, "\nUNION ALL\n");
}

}  // namespace spanfold::store
