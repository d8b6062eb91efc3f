#include "store/upkeep/verify.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "store/catalog.h"
#include "store/dictionary.h"
#include "store/rollups/comparison.h"
#include "store/upkeep/damage.h"

namespace spanfold::store {
namespace {

Findings examine(const Partition& partition, const std::stop_token& cancel, bool compares = true) {
  Findings findings;
  check_files(partition, fmt::format("PARTITION ID '{}'", partition.id), cancel, findings);
  if (!compares || std::ranges::any_of(findings, is_about_rows)) return findings;
  for (const Projection& rollup : list_rollups(partition)) {
    if (std::ranges::find(findings, rollup.name, &Finding::rollup) != findings.end()) continue;
    for (const std::string& part : differing_parts({&partition, 1}, rollup, cancel)) {
      findings.push_back({Finding::Problem::kDiffers, partition.table, rollup.name, part});
    }
  }
  return findings;
}

// Planning a comparison takes longer than running it on a small day. So the small days of a table are compared at once,
// and only where that shows anything amiss does each get its own look.
std::set<const Partition*> find_equal_at_once(const std::vector<Partition>& partitions, const std::stop_token& cancel) {
  constexpr uint64_t kFewRows = 20'000;
  std::map<std::pair<const engine::Engine*, std::string>, std::vector<const Partition*>> small;
  for (const Partition& partition : partitions) {
    if (partition.rows <= kFewRows) small[{partition.shard, partition.table}].push_back(&partition);
  }
  std::set<const Partition*> equal;
  for (const auto& [table, members] : small) {
    if (members.size() == 1) continue;
    std::vector<Partition> group;
    for (const Partition* member : members) group.push_back(*member);
    const auto is_equal = [&](const Projection& rollup) { return differing_parts(group, rollup, cancel).empty(); };
    try {
      if (std::ranges::all_of(list_rollups(group.front()), is_equal)) equal.insert(members.begin(), members.end());
    } catch (const Error& error) {
      if (error.fault() == Fault::kCancelled) throw;  // Else some file is damaged, and its own look will say which.
    }
  }
  return equal;
}

// Gives what it found, and which of that a second look no longer finds.
Findings repair(const Partition& partition, Findings findings, const std::stop_token& cancel) {
  if (std::ranges::any_of(findings, is_about_rows)) {
    set_aside(partition, findings, cancel);
    findings = examine(partition, cancel);
  }
  if (findings.empty()) return findings;
  rebuild_rollups(partition, cancel);
  const Findings left = examine(partition, cancel);
  for (Finding& finding : findings) {
    finding.repaired = std::ranges::find(left, finding.rollup, &Finding::rollup) == left.end();
  }
  return findings;
}

// The engine has marked most damaged rollups itself, and a backfill rebuilds those.
void stop_reading(Store& store, Day day, const Findings& findings) {
  for (const Finding& finding : findings) {
    store.coverage().invalidate();
    if (is_about_rows(finding)) continue;
    if (finding.problem == Finding::Problem::kDamagedRollup &&
        std::ranges::binary_search(store.coverage().uncovered_days(finding.rollup), day))
      continue;
    store.engine().run({"INSERT INTO wrong_rollups SELECT {rollup:String}, toDate({day:UInt16})",
                        engine::Params().set("rollup", finding.rollup).set("day", day)});
  }
  store.coverage().invalidate();
}

void resume_reading(Store& store, Day day) {
  for (const Partition& partition : list_partitions(store.engine())) {
    if (partition.table == kWrongRollups.name && partition.day == day) drop_partition(partition);
  }
  store.coverage().invalidate();
}

}  // namespace

std::vector<Day> stored_days(Store& store) {
  std::set<Day> days;
  for (const Partition& partition : list_copies(store.engine())) days.insert(partition.day);
  for (const auto& [day, finding] : find_set_aside(store.engine())) days.insert(day);
  return {days.begin(), days.end()};
}

Findings verify(Store& store, Day day, const VerifyOptions& options) {
  return verify_days(store, {&day, 1}, options)[day];
}

std::map<Day, Findings> verify_days(Store& store, std::span<const Day> days, const VerifyOptions& options) {
  std::vector<Partition> partitions = list_copies(store.engine());
  std::erase_if(partitions, [&](const Partition& partition) { return std::ranges::count(days, partition.day) == 0; });
  const std::set<const Partition*> equal = find_equal_at_once(partitions, options.cancel);

  std::map<Day, Findings> by_day;
  for (const Day day : days) {
    Findings& all = by_day[day];
    bool was_distrusted = false;
    for (const Partition& partition : std::ranges::equal_range(partitions, day, {}, &Partition::day)) {
      was_distrusted |= partition.table == kWrongRollups.name;
      Findings findings = examine(partition, options.cancel, !equal.contains(&partition));
      if (findings.empty()) continue;
      stop_reading(store, day, findings);
      if (options.repair) findings = repair(partition, std::move(findings), options.cancel);
      all.insert(all.end(), findings.begin(), findings.end());
    }
    if ((was_distrusted || !all.empty()) && std::ranges::all_of(all, &Finding::repaired)) resume_reading(store, day);
    for (const Table* table : all_tables()) {
      if (table->dictionary == nullptr || day == kUndated || std::ranges::any_of(all, is_about_rows)) continue;
      if (count_missing_entries(store, *table, day, options.cancel) > 0)
        all.push_back({Finding::Problem::kMissingShapes, std::string(table->name)});
    }
  }
  for (const auto& [day, finding] : find_set_aside(store.engine())) {
    if (by_day.contains(day)) by_day[day].push_back(finding);
  }
  return by_day;
}

}  // namespace spanfold::store
