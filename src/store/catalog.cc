#include "store/catalog.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/size.h"
#include "engine/embedded/disk_reserve.h"

namespace spanfold::store {
namespace {

struct Room {
  uint64_t free = 0;
  uint64_t needed = 0;
};

Room room_to_rewrite(engine::Engine& shard, std::string_view table) {
  const engine::Statement statement{R"(
      SELECT assumeNotNull((SELECT max(free_space) FROM system.disks)), max(bytes_on_disk) FROM system.parts
      WHERE database = currentDatabase() AND table = {table:String} AND active)",
                                    engine::Params().set("table", table)};
  Room room;
  each_row(shard, statement, [&](uint64_t free, uint64_t largest_part) {
    room = {free, engine::DiskReserve::kFloor + largest_part + largest_part / 10};
  });
  return room;
}

std::vector<Partition> partitions_of(const std::vector<engine::Engine*>& stores) {
  const engine::Statement statement{.sql = R"(
      SELECT table, partition_id, toDateOrZero(any(partition)),
             sum(rows), sum(bytes_on_disk), max(rows), toInt64(now() - max(modification_time)),
             toBool(table IN (SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE 'Replicated%'))
      FROM system.parts
      WHERE database = currentDatabase() AND active AND rows > 0
      GROUP BY table, partition_id
      ORDER BY table, partition_id)"};
  std::vector<Partition> partitions;
  for (engine::Engine* shard : stores) {
    each_row(*shard, statement,
             [&](const std::string& table, const std::string& id, Day day, uint64_t rows, uint64_t bytes,
                 uint64_t largest, std::chrono::seconds unchanged_for, bool replicated) {
               const Table* described = find_table(table);
               if (described == nullptr || !described->expires) day = kUndated;
               partitions.push_back({shard, table, id, day, rows, bytes, largest, unchanged_for, replicated});
             });
  }
  std::ranges::stable_sort(partitions, {}, &Partition::day);
  return partitions;
}

}  // namespace

std::string format_day(Day day) {
  constexpr size_t kDateLength = 10;
  return day == kUndated ? "undated" : format_time(start_of_day(day)).substr(0, kDateLength);
}

std::vector<Partition> list_partitions(engine::Engine& engine) { return partitions_of(engine.shards()); }

std::vector<Partition> list_copies(engine::Engine& engine) { return partitions_of(engine.nodes()); }

bool can_rewrite(engine::Engine& shard, std::string_view table) {
  const auto [free, needed] = room_to_rewrite(shard, table);
  return free >= needed;
}

void drop_partition(const Partition& partition) {
  partition.shard->run(
      {fmt::format("ALTER TABLE {} DROP PARTITION ID {{partition:String}}", partition.table), partition.params()});
}

void mutate(engine::Engine& shard, std::string_view table, const Sql& commands, const std::stop_token& cancel) {
  // Without room, the engine would wait for it without a word.
  if (const auto [free, needed] = room_to_rewrite(shard, table); free < needed) {
    fail(Fault::kUnavailable, "rewriting {} needs {} of free disk, and there is {}: free some, or lower --retention",
         table, format_size(needed), format_size(free));
  }
  try {
    shard.run(sql("ALTER TABLE {} {}", Sql::name(table), commands).statement(engine::Workload::kMaintenance, cancel));
  } catch (const Error&) {
    // The engine would retry a failed mutation for ever, and hold up every later one.
    shard.run({R"(KILL MUTATION
                  WHERE database = currentDatabase() AND table = {table:String} AND latest_fail_reason != '')",
               engine::Params().set("table", table)});
    throw;
  }
}

bool holds_any(engine::Engine& shard, const Table& table, const Sql& condition, const std::stop_token& cancel) {
  const engine::Statement statement =
      sql("SELECT toUInt64(1) FROM {} WHERE {} LIMIT 1", Sql::name(table.name), condition)
          .statement(engine::Workload::kMaintenance, cancel);
  return std::ranges::any_of(shard.replicas(),
                             [&](engine::Engine* replica) { return count_of(*replica, statement) > 0; });
}

uint64_t count_of(engine::Engine& engine, const engine::Statement& statement) {
  uint64_t count = 0;
  each_row(engine, statement, [&](uint64_t found) { count = found; });
  return count;
}

}  // namespace spanfold::store
