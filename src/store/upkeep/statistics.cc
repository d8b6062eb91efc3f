#include "store/upkeep/statistics.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/rows.h"
#include "store/tables.h"

namespace spanfold::store {
namespace {

template <typename Visit>
void ask_shards(Store& store, const std::string& sql, Visit visit) {
  for (engine::Engine* shard : store.engine().shards()) {
    engine::RowReader().each(shard->run({.sql = sql, .workload = engine::Workload::kQuery}).bytes, visit);
  }
}

using PartitionsByTable = std::map<std::string, std::set<std::string>>;

std::vector<Statistics::Table> table_statistics(Store& store, PartitionsByTable& partitions) {
  std::vector<Statistics::Table> tables;
  ask_shards(
      store, R"(
      SELECT table, partition_id, sum(rows), count(), sum(bytes_on_disk) FROM system.parts
      WHERE database = currentDatabase() AND active AND rows > 0 GROUP BY table, partition_id)",
      [&](std::string_view stored_name, const std::string& partition, uint64_t rows, uint64_t parts, uint64_t bytes) {
        const std::string name(public_name_of(stored_name));
        auto table = std::ranges::find(tables, name, &Statistics::Table::name);
        if (table == tables.end()) table = tables.insert(table, {.name = name});
        table->rows += rows;
        table->parts += parts;
        table->bytes += bytes;
        partitions[name].insert(partition);
      });
  std::ranges::sort(tables, std::greater(), &Statistics::Table::bytes);
  return tables;
}

std::vector<Statistics::Rollup> rollup_statistics(Store& store, PartitionsByTable& partitions) {
  std::map<std::pair<std::string, std::string>, uint64_t> sizes;
  ask_shards(store, R"(
      SELECT table, name, toUInt64(0) FROM system.projections WHERE database = currentDatabase()
      UNION ALL
      SELECT table, name, sum(bytes_on_disk) FROM system.projection_parts
      WHERE database = currentDatabase() AND active
        AND (table, name) IN (SELECT table, name FROM system.projections WHERE database = currentDatabase())
      GROUP BY table, name)",
             [&](const std::string& table, const std::string& name, uint64_t bytes) {
               sizes[{std::string(public_name_of(table)), name}] += bytes;
             });
  std::vector<Statistics::Rollup> rollups;
  for (const auto& [key, bytes] : sizes) {
    const auto& [table, name] = key;
    rollups.push_back({name, table, bytes, partitions[table].size(), store.coverage().uncovered_days(name).size()});
  }
  return rollups;
}

}  // namespace

Statistics read_statistics(Store& store) {
  PartitionsByTable partitions;
  Statistics statistics{.tables = table_statistics(store, partitions), .disk_free = UINT64_MAX};
  statistics.rollups = rollup_statistics(store, partitions);
  ask_shards(store, "SELECT free_space, total_space FROM system.disks", [&](uint64_t free, uint64_t size) {
    if (free >= statistics.disk_free) return;
    statistics.disk_free = free;
    statistics.disk_size = size;
  });
  return statistics;
}

}  // namespace spanfold::store
