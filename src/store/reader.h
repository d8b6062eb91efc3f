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
#include "model/tenant.h"
#include "store/day.h"

namespace spanfold::store {

class Store;

// What an answer cost.
struct Meta {
  std::vector<std::string> served_by;  // Rollups' names and `raw`, sorted.
  uint64_t rows_read = 0;
  Duration elapsed{};
};

struct ReadOptions {
  bool rollups = true;  // False asks for the plain way: raw rows alone.
  std::stop_token cancel;
  engine::Workload workload = engine::Workload::kQuery;
};

// One request's view of the store, and the one place where a tenant is bound into SQL. Not thread-safe.
// Every statement must say `tenant = {tenant:String}`; one that doesn't is refused.
class Reader {
 public:
  Reader(Store& store, Tenant tenant, ReadOptions options = {});

  const Tenant& tenant() const { return tenant_; }
  bool uses_rollups() const { return options_.rollups; }

  // Calls `visit` for each row, with a parameter for each column (engine/rows.h).
  template <typename Visit>
  void select(std::string sql, engine::Params params, Visit&& visit) {
    engine::RowReader().each(run({std::move(sql), std::move(params)}), visit);
  }

  // The same in bounded memory, for results of any size.
  template <typename Visit>
  void select_streaming(std::string sql, engine::Params params, Visit&& visit) {
    engine::RowReader rows;
    stream({std::move(sql), std::move(params)}, [&](std::string_view piece) { rows.feed(piece, visit); });
    rows.finish();
  }

  // For other output formats. The statement's workload and cancellation become this reader's.
  std::string run(engine::Statement statement);
  void stream(engine::Statement statement, const std::function<void(std::string_view)>& consume);

  // Runs two reads at once, each with a reader of its own. A short statement is mostly planning, on one thread.
  void in_parallel(const std::function<void(Reader&)>& first, const std::function<void(Reader&)>& second);

  // Call before reading a rollup by name. Gives the days that it lacks, which must come from raw rows instead,
  // and notes both for `meta`. For time buckets, `select_tiers` (tiers.h) does all of this.
  std::vector<Day> use_rollup(std::string_view name);
  // Notes that raw rows were read. An answer that used no rollup is raw without it.
  void use_raw();

  Meta meta() const;

 private:
  void prepare(engine::Statement& statement) const;
  void note_source(std::string_view name);

  Store& store_;
  Tenant tenant_;
  ReadOptions options_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Meta meta_;
};

}  // namespace spanfold::store
