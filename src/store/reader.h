#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "engine/rows.h"
#include "engine/sql.h"
#include "model/tenant.h"
#include "store/day.h"
#include "store/table.h"

namespace spanfold::store {

class EntryCache;
class PartFilters;
class Store;

// What an answer cost.
struct Meta {
  std::vector<std::string> served_by;  // Rollups' names and `raw`, sorted.
  uint64_t rows_read = 0;
  Duration elapsed{};
  std::vector<Day> unconverted_days;  // What the answer may lack rows of. Ascending.
};

struct ReadOptions {
  bool rollups = true;  // False asks for the plain way: raw rows alone.
  std::stop_token cancel;
  engine::Workload workload = engine::Workload::kQuery;
};

// One request's view of the store, which shows one tenant's rows. Not thread-safe.
//
// A statement gets each of its tables from `from`, which brings the tenant's condition along. One that names a table
// in any other way is refused, so no subquery or join can leave the tenant out.
class Reader {
 public:
  Reader(Store& store, Tenant tenant, ReadOptions options = {});

  const Tenant& tenant() const { return tenant_; }
  EntryCache& entry_cache() const;
  const PartFilters& part_filters() const;
  bool uses_rollups() const { return options_.rollups; }

  // What follows FROM: `TABLE WHERE tenant = ... AND (condition)`. It takes a Table, a Rollup or a View.
  Sql from(const auto& relation, const Sql& condition = sql("true")) const {
    return rows_of(Sql::typed("Identifier", relation.name), condition);
  }
  // The same with FINAL, which leaves only the latest of the rows that replace each other.
  Sql from_latest(const Table& table, const Sql& condition = sql("true")) const;

  // Calls `visit` for each row, with a parameter for each column (engine/rows.h).
  template <typename Visit>
  void select(const Sql& statement, Visit&& visit) {
    engine::RowReader().each(run(statement), visit);
  }

  // The same in bounded memory, for results of any size. `after_block` is called after each batch of rows.
  template <typename Visit>
  void select_streaming(const Sql& statement, Visit&& visit, const std::function<void()>& after_block = [] {}) {
    engine::RowReader rows;
    stream(statement, [&](std::string_view piece) {
      rows.feed(piece, visit);
      after_block();
    });
    rows.finish();
  }

  // Runs two reads at once, each with a reader of its own. A short statement is mostly planning, on one thread.
  // Over large rows they take turns, for the memory.
  void in_parallel(const std::function<void(Reader&)>& first, const std::function<void(Reader&)>& second);

  // Call before reading a rollup by name. Gives the days that it lacks, which must come from raw rows instead,
  // and notes both for `meta`. For time buckets, `select_tiers` (rollups/tiers.h) does all of this.
  std::vector<Day> use_rollup(const Rollup& rollup);
  // Has the statements from now on read a few rows at a time, for texts that may be many kilobytes long.
  void expect_large_rows() { has_large_rows_ = true; }

  // Notes that raw rows were read. An answer that used no rollup is raw without it.
  void use_raw();

  // The days that awaited their conversion when the reader was made.
  const std::vector<Day>& unconverted_days() const { return unconverted_; }
  // Notes that the answer needs them.
  void lack(std::vector<Day> days) { meta_.unconverted_days = std::move(days); }

  // For work of many statements: throws kTooCostly once a query has taken longer than one of them may.
  void check_time() const;

  Meta meta() const;

 private:
  Sql rows_of(const Sql& relation, const Sql& condition) const;
  engine::Statement prepare(const Sql& statement) const;
  std::string run(const Sql& statement);
  void stream(const Sql& statement, const std::function<void(std::string_view)>& consume);
  void note_source(std::string_view name);

  Store& store_;
  Tenant tenant_;
  ReadOptions options_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::vector<Day> unconverted_;
  bool has_large_rows_ = false;
  Meta meta_;
};

}  // namespace spanfold::store
