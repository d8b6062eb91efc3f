#include "sync/stream.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::sync {
namespace {

bool has_storage(Postgres& database, int slot) {
  return database.holds(fmt::format("pg_relation_size('spanfold_sync.stream_{}') > 0", slot));
}

// DROP would lock the whole stream, and so every write of the application. TRUNCATE locks this partition alone.
// An open transaction that wrote to it holds a lock too, so no row that is still invisible is lost.
void drop_if_synced(Postgres& database, int slot) {
  const std::string partition = fmt::format("spanfold_sync.stream_{}", slot);
  try {
    database.run(fmt::format("SAVEPOINT unlocked; LOCK TABLE {} NOWAIT", partition));
  } catch (const Error& error) {
    if (error.fault() != Fault::kOverloaded) throw;
    database.run("ROLLBACK TO unlocked");
    return;
  }
  const bool synced = database.holds(fmt::format("NOT EXISTS (SELECT FROM {} WHERE NOT synced)", partition));
  database.run(synced ? "TRUNCATE " + partition : "ROLLBACK TO unlocked");
}

}  // namespace

std::string key_list(const activity::Table& table, std::string_view prefix) {
  std::string list;
  for (const activity::Column& column : table.key()) {
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", prefix, column.name);
  }
  return list;
}

void take_turn(Postgres& database) {
  constexpr int64_t kLock = 0x7370616e666f6c64;  // "spanfold"
  database.run(fmt::format("SELECT pg_advisory_xact_lock({})", kLock));
}

std::map<std::string, Changes, std::less<>> take_changes(Postgres& database, size_t limit) {
  // By the mark and not by a cursor, since a transaction may commit after one with higher ids.
  constexpr const char* kTake = R"(
      WITH taken AS (
          UPDATE spanfold_sync.stream SET synced = true
          WHERE NOT synced AND id <= (
              SELECT max(id) FROM (SELECT id FROM spanfold_sync.stream WHERE NOT synced ORDER BY id LIMIT $1) AS oldest)
          RETURNING *)
      SELECT table_name, count(*), bool_or(operation = 'truncate'), array_agg(first_key), array_agg(second_key)
      FROM taken GROUP BY table_name)";
  std::map<std::string, Changes, std::less<>> changes;
  for (const Postgres::Row& row : database.run(kTake, {std::to_string(limit)})) {
    changes[row[0]] = {parse_number<size_t>(row[1]).value(), row[2] == "t", row[3], row[4]};
  }
  return changes;
}

Backlog read_backlog(Postgres& database) {
  Backlog backlog;
  for (const Postgres::Row& row : database.run(R"(
      SELECT table_name, count(*), extract(epoch FROM clock_timestamp() - min(recorded_at))
      FROM (SELECT table_name, recorded_at FROM spanfold_sync.stream WHERE NOT synced ORDER BY id LIMIT 1000000) AS oldest
      GROUP BY table_name)")) {
    backlog.pending[row[0]] = parse_number<int64_t>(row[1]).value();
    backlog.oldest_s = std::max(backlog.oldest_s, parse_number<double>(row[2]).value());
  }
  const std::string bytes =
      database.value("SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree('spanfold_sync.stream')");
  backlog.stream_bytes = parse_number<int64_t>(bytes).value();
  return backlog;
}

std::string read_mark(Postgres& database) { return database.value("SELECT mark FROM spanfold_sync.position"); }

void move_mark(Postgres& database, const std::string& from, const std::string& to) {
  database.run("UPDATE spanfold_sync.position SET mark = $2 WHERE mark = $1", {from, to});
}

void slide_partitions(Postgres& database) {
  const int current = parse_number<int>(database.value("SELECT last_value FROM spanfold_sync.slot")).value();
  for (int slot = 0; slot < kSlots; ++slot) {
    if (slot != current && has_storage(database, slot)) drop_if_synced(database, slot);
  }
  // A partition that a long transaction holds on to is passed over.
  for (int step = 1; step < kSlots && has_storage(database, current); ++step) {
    const int next = (current + step) % kSlots;
    if (has_storage(database, next)) continue;
    database.run(fmt::format("SELECT setval('spanfold_sync.slot', {})", next));
    return;
  }
}

}  // namespace spanfold::sync
