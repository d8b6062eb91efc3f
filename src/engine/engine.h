#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engine/params.h"

namespace spanfold::engine {

// Decides a statement's limits (settings.h).
enum class Workload {
  kQuery,        // On behalf of a user: limited in time and memory.
  kIngest,       // On the path of an acknowledgement.
  kControl,      // A small statement about the store itself, which answers at once or not at all.
  kMaintenance,  // Schema changes, exports and repairs, which take as long as they take.
};

struct Statement {
  std::string sql;
  Params params;
  Workload workload = Workload::kMaintenance;
  std::stop_token cancel;
  std::string_view format = "RowBinaryWithNamesAndTypes";  // What rows.h reads.
  // On a server, statements that share this name run one at a time, whoever sends them.
  std::string_view serial_name;
};

struct Output {
  std::string bytes;
  uint64_t rows_read = 0;
};

// ClickHouse, with Spanfold's database as the current one. Thread-safe; statements run in parallel.
// A failure is an Error: kCancelled, kTooCostly past a query's limits, kUnavailable when a retry may help, and
// else kInternal (failure.h). No call waits long for a server that has stopped answering.
class Engine {
 public:
  virtual ~Engine() = default;

  // On a cluster, only for a SELECT or an INSERT over the schema's tables and views. For the rest there is `shards`.
  virtual Output run(const Statement& statement) = 0;

  // Hands a SELECT's output over in pieces, in bounded memory. A piece may end within a row.
  virtual void stream(const Statement& statement, const std::function<void(std::string_view)>& consume) = 0;

  // Inserts Native blocks (block.h) of one shape. On return they are on disk and visible.
  // After a failure the insert is no longer running, but some of its rows may be stored.
  virtual void insert(std::string_view table, std::span<const std::string> blocks) = 0;

  // The stores that this one is made of: itself, unless it is a cluster. In each, the schema's names are plain tables
  // with that shard's rows, so ALTER, OPTIMIZE, TRUNCATE and reads of `system` or `mergeTreeProjection` go to them:
  //
  //   for (Engine* shard : engine.shards()) shard->run({.sql = "ALTER TABLE spans DROP PARTITION ..."});
  //
  // A table is either spread over the shards or whole on each.
  virtual std::vector<Engine*> shards() { return {this}; }
  // The copies of a shard. A change to one reaches the others, but each has files, and so faults, of its own.
  virtual std::vector<Engine*> replicas() { return {this}; }

  // Every replica of every shard.
  std::vector<Engine*> nodes() {
    std::vector<Engine*> all;
    for (Engine* shard : shards()) std::ranges::copy(shard->replicas(), std::back_inserter(all));
    return all;
  }
};

}  // namespace spanfold::engine
