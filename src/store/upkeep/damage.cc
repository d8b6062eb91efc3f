#include "store/upkeep/damage.h"

#include <algorithm>

#include "base/error.h"
#include "store/rollups/comparison.h"

namespace spanfold::store {
namespace {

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
        findings.push_back({Finding::Problem::kDamagedRollup, partition.table, rollup.name, part});
      }
    }
    if (findings.size() == known) findings.push_back({Finding::Problem::kDamagedRows, partition.table, "", part});
  });
}

// CLEAR PROJECTION and MATERIALIZE would leave a time without the rollup, in which a query that had already looked
// at the coverage would miss rows. A rewrite swaps each part for a whole one.
void rebuild_rollups(const Partition& partition, const std::stop_token& cancel) {
  mutate(*partition.shard, partition.table, sql("REWRITE PARTS IN PARTITION ID {}", partition.id), cancel);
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
      parts.emplace_back(day, Finding{Finding::Problem::kSetAside, table, "", path});
    });
  }
  return parts;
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
