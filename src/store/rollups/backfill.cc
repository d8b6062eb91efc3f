#include "store/rollups/backfill.h"

#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "store/catalog.h"

namespace spanfold::store {
namespace {

struct Lacking {
  Partition partition;
  std::vector<std::string> rollups;
};

std::vector<Lacking> find_lacking(Store& store) {
  const engine::Statement statement{.sql = R"(
      SELECT owners.table, gaps.day, groupUniqArray(gaps.rollup)
      FROM uncovered_days AS gaps
      JOIN (SELECT table, name FROM system.projections WHERE database = currentDatabase()) AS owners
        ON owners.name = gaps.rollup
      GROUP BY owners.table, gaps.day)"};
  std::vector<Lacking> lacking;
  for (engine::Engine* shard : store.engine().nodes()) {
    std::map<std::pair<std::string, Day>, std::vector<std::string>> gaps;
    each_row(*shard, statement, [&](const std::string& table, Day day, const std::vector<std::string>& rollups) {
      gaps[{table, day}] = rollups;
    });
    if (gaps.empty()) continue;
    for (const Partition& partition : list_partitions(*shard)) {
      const auto gap = gaps.find({partition.table, partition.day});
      if (gap != gaps.end()) lacking.push_back({partition, gap->second});
    }
  }
  return lacking;
}

}  // namespace

Gaps find_gaps(Store& store) {
  Gaps gaps;
  for (const auto& [partition, rollups] : find_lacking(store))
    gaps[partition.day].insert(rollups.begin(), rollups.end());
  return gaps;
}

void backfill(Store& store, Day day, const std::stop_token& cancel) {
  for (const auto& [partition, rollups] : find_lacking(store)) {
    if (partition.day != day) continue;
    // All in one statement: the engine can't rewrite a part and leave one of its broken projections as it is.
    std::vector<Sql> commands;
    commands.reserve(rollups.size());
    for (const std::string& rollup : rollups) {
      commands.push_back(sql("MATERIALIZE PROJECTION {} IN PARTITION ID {}", Sql::name(rollup), partition.id));
    }
    mutate(*partition.shard, partition.table, join(commands, ", "), cancel);
  }
  store.coverage().invalidate();
}

}  // namespace spanfold::store
