#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "engine/rows.h"
#include "engine/sql.h"
#include "store/day.h"
#include "store/tables.h"

// What the store holds at the moment, as the engine tells it.
namespace spanfold::store {

// Stands for the rows of tables that aren't partitioned by day.
inline constexpr Day kUndated = 0;

// `2026-03-01`, or `undated`.
std::string format_day(Day day);

// One table's rows of one day, on one shard.
struct Partition {
  engine::Engine* shard = nullptr;
  std::string table;
  std::string id;
  Day day = kUndated;
  uint64_t rows = 0;
  uint64_t bytes = 0;  // On disk, rollups included.
  uint64_t rows_in_largest_part = 0;
  Duration unchanged_for{};
  bool replicated = false;

  // Binds `{table:String}` and `{partition:String}`.
  engine::Params params() const { return engine::Params().set("table", table).set("partition", id); }
};

// Those that have rows, oldest day first.
std::vector<Partition> list_partitions(engine::Engine& engine);

// The same for every replica of a shard, which each `shard` then is. It is for looking at files.
std::vector<Partition> list_copies(engine::Engine& engine);

// Its rollups go in the same step.
void drop_partition(const Partition& partition);

// Whether the disk has room for a new version of the table's largest part.
bool can_rewrite(engine::Engine& shard, std::string_view table);

// Runs `ALTER TABLE table commands` on a shard and waits until every part is rewritten. Each part is swapped for its
// new version in one step, rollups and all. Cancelling ends the wait, not the work; so does a crash.
void mutate(engine::Engine& shard, std::string_view table, const Sql& commands, const std::stop_token& cancel);

// Whether some replica of the shard has a row that passes `condition`. Rewriting a table is expensive, so look first.
bool holds_any(engine::Engine& shard, const Table& table, const Sql& condition, const std::stop_token& cancel);

// What `SELECT count() FROM ...` gives.
uint64_t count_of(engine::Engine& engine, const engine::Statement& statement);

// Calls `visit` for each row, with a parameter for each column (engine/rows.h).
template <typename Visit>
void each_row(engine::Engine& engine, const engine::Statement& statement, Visit&& visit) {
  engine::RowReader().each(engine.run(statement).bytes, visit);
}

}  // namespace spanfold::store
