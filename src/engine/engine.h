#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "engine/params.h"

namespace spanfold::engine {

// Decides a statement's limits (settings.h).
enum class Workload {
  kQuery,        // On behalf of a user: limited in time and memory, and yields to the others.
  kIngest,       // On the path of an acknowledgement.
  kMaintenance,  // Schema changes, exports and repairs, which take as long as they take.
};

struct Statement {
  std::string sql;
  Params params;
  Workload workload = Workload::kMaintenance;
  std::stop_token cancel;
  std::string_view format = "RowBinaryWithNamesAndTypes";  // What rows.h reads.
};

struct Output {
  std::string bytes;
  uint64_t rows_read = 0;
};

// ClickHouse, with Spanfold's database as the current one. Thread-safe; statements run in parallel.
// A failure is an Error: kCancelled, kTooCostly past a query's limits, kUnavailable when a retry may help.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual Output run(const Statement& statement) = 0;

  // Hands a SELECT's output over in pieces, in bounded memory. Each piece of a row format holds whole rows.
  virtual void stream(const Statement& statement, const std::function<void(std::string_view)>& consume) = 0;

  // Inserts Native blocks (block.h) of one shape. On return they are on disk and visible.
  // After a failure the insert is no longer running, but some of its rows may be stored.
  virtual void insert(std::string_view table, std::span<const std::string> blocks) = 0;
};

}  // namespace spanfold::engine
