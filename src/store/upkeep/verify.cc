#include "store/upkeep/verify.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "store/catalog.h"
#include "store/dictionary.h"
#include "store/rollups/comparison.h"

namespace spanfold::store {
namespace {

using Problem = Finding::Problem;
using Findings = std::vector<Finding>;

bool is_about_rows(const Finding& finding) { return finding.rollup.empty(); }

// `scope` is `PARTITION ID ...` or `PART ...`.
void check_files(const Partition& partition, std::string_view scope, const std::stop_token& cancel,
                 Findings& findings) {
  const std::vector<Projection> rollups = list_rollups(partition);
  const engine::Statement check{
      .sql = fmt::format("CHECK TABLE {} {} SETTINGS check_query_single_value_result = 0, max_threads = 1",
                         partition.table, scope),
      .cancel = cancel};
  each_row(*partition.shard, check, [&](const std::string& part, bool passed, std::string_view message) {
    if (passed) return;
    const size_t known = findings.size();
    for (const Projection& rollup : rollups) {
      if (message.contains(fmt::format("projection `{}`", rollup.name)) || message.contains(rollup.name + ".proj")) {
        findings.push_back({Problem::kDamagedRollup, partition.table, rollup.name, part});
      }
    }
    if (findings.size() == known) findings.push_back({Problem::kDamagedRows, partition.table, "", part});
  });
}

Findings examine(const Partition& partition, const std::stop_token& cancel, bool compares = true) {
  Findings findings;
  check_files(partition, fmt::format("PARTITION ID '{}'", partition.id), cancel, findings);
  if (!compares || std::ranges::any_of(findings, is_about_rows)) return findings;
  for (const Projection& rollup : list_rollups(partition)) {
    if (std::ranges::find(findings, rollup.name, &Finding::rollup) != findings.end()) continue;
    for (const std::string& part : differing_parts({&partition, 1}, rollup, cancel)) {
      findings.push_back({Problem::kDiffers, partition.table, rollup.name, part});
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

// CLEAR PROJECTION and MATERIALIZE would leave a time without the rollup, in which a query that had already looked
// at the coverage would miss rows. A rewrite swaps each part for a whole one.
void rebuild_rollups(const Partition& partition, const std::stop_token& cancel) {
  mutate(*partition.shard, partition.table, sql("REWRITE PARTS IN PARTITION ID {}", partition.id), cancel);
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
    if (finding.problem == Problem::kDamagedRollup &&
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

// The engine sets a part aside when it can't load it, and `repair` when it fails its checksums. A replica has
// fetched such a part again, unless the table counts one as lost.
std::vector<std::pair<Day, Finding>> find_set_aside(engine::Engine& engine) {
  const engine::Statement statement{.sql = R"(
      SELECT if(length(id) = 8, toDateOrZero(id), toDate(0)), table, path
      FROM (SELECT ifNull(partition_id, '') AS id, table, path FROM system.detached_parts
            WHERE database = currentDatabase() AND (reason = '' OR reason LIKE 'broken%'))
      WHERE table NOT IN (SELECT table FROM system.replicas WHERE database = currentDatabase() AND lost_part_count = 0))"};
  std::vector<std::pair<Day, Finding>> parts;
  for (engine::Engine* node : engine.nodes()) {
    each_row(*node, statement, [&](Day day, const std::string& table, const std::string& path) {
      parts.emplace_back(day, Finding{Problem::kSetAside, table, "", path});
    });
  }
  return parts;
}

// Those straight from an insert, and those that a mutation wrote shortly before the table's last write.
// Merged parts are synced whole, and the kernel writes out the others within half a minute.
std::vector<std::string> last_written_parts(const Partition& partition) {
  std::vector<std::string> parts;
  each_row(*partition.shard,
           {R"(
      SELECT name FROM system.parts
      WHERE database = currentDatabase() AND table = {table:String} AND partition_id = {partition:String}
        AND active AND notEmpty(projections)
        AND (level = 0 OR data_version != min_block_number AND modification_time + INTERVAL 2 MINUTE >= (
                 SELECT max(modification_time) FROM system.parts
                 WHERE database = currentDatabase() AND table = {table:String})))",
            partition.params()},
           [&](const std::string& part) { parts.push_back(part); });
  return parts;
}

}  // namespace

std::string explain(const Finding& finding) {
  const std::string_view fix = finding.repaired ? "rebuilt" : "`spanfold verify --repair` rebuilds it";
  const std::string_view table = public_name_of(finding.table);
  switch (finding.problem) {
    case Problem::kDiffers:
      return fmt::format("{} differs from the rows of {} in part {}: {}", finding.rollup, table, finding.part, fix);
    case Problem::kDamagedRollup:
      return fmt::format("{} is damaged in part {}: {}", finding.rollup, finding.part, fix);
    case Problem::kDamagedRows:
      return fmt::format("the rows of {} in part {} are damaged: `spanfold verify --repair` sets them aside", table,
                         finding.part);
    case Problem::kSetAside:
      return fmt::format("damaged rows of {} were set aside: restore a backup or send them again, then delete {}",
                         table, finding.part);
    case Problem::kMissingShapes:
      return fmt::format("some {} lack their shapes, and so their attributes: restore a backup, or send them again",
                         table);
  }
  std::unreachable();
}

// DETACH PART would take the part from every replica, the sound ones too. There is no need for it: on a replicated
// table, the check that found the damage has set this replica's copy aside, and asked for another's.
void set_aside(const Partition& partition, const Findings& findings, const std::stop_token& cancel) {
  if (partition.replicated) {
    partition.shard->run({.sql = fmt::format("SYSTEM SYNC REPLICA {} LIGHTWEIGHT", partition.table), .cancel = cancel});
    return;
  }
  for (const Finding& finding : findings) {
    if (!is_about_rows(finding)) continue;
    partition.shard->run({.sql = fmt::format("ALTER TABLE {} DETACH PART '{}'", partition.table, finding.part)});
  }
}

std::vector<Day> stored_days(Store& store) {
  std::set<Day> days;
  for (const Partition& partition : list_copies(store.engine())) days.insert(partition.day);
  for (const auto& [day, finding] : find_set_aside(store.engine())) days.insert(day);
  return {days.begin(), days.end()};
}

size_t count_set_aside(Store& store) { return find_set_aside(store.engine()).size(); }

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
        all.push_back({Problem::kMissingShapes, std::string(table->name)});
    }
  }
  for (const auto& [day, finding] : find_set_aside(store.engine())) {
    if (by_day.contains(day)) by_day[day].push_back(finding);
  }
  return by_day;
}

Findings repair_last_writes(Store& store, engine::Engine& node, const std::stop_token& cancel) {
  Findings all;
  for (const auto& [day, finding] : find_set_aside(node)) all.push_back(finding);
  for (const Partition& partition : list_partitions(node)) {
    if (partition.day == kUndated) continue;
    Findings findings;
    for (const std::string& part : last_written_parts(partition)) {
      try {
        check_files(partition, fmt::format("PART '{}'", part), cancel, findings);
      } catch (const Error& error) {
        // A part that has been merged since was read in full, and so was sound.
        if (!std::string_view(error.what()).contains("NO_SUCH_DATA_PART")) throw;
      }
    }
    if (!findings.empty() && std::ranges::none_of(findings, is_about_rows)) {
      rebuild_rollups(partition, cancel);
      store.coverage().invalidate();
      for (Finding& finding : findings) finding.repaired = true;
    }
    all.insert(all.end(), findings.begin(), findings.end());
  }
  return all;
}

}  // namespace spanfold::store
