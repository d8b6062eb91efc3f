#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/embedded/chdb.h"
#include "engine/engine.h"

namespace spanfold::engine {

// One connection to the embedded engine, for one statement at a time.
// Destroy it after any failure: it would put the failed query's partial output in front of its next result.
class Connection {
 public:
  // `arguments` are ClickHouse's: `--path=...`, or any setting.
  explicit Connection(std::vector<std::string> arguments);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // Marks this connection's statements in system.processes, as their `log_comment`.
  const std::string& tag() const { return tag_; }

  Output run(const Statement& statement);
  void stream(const Statement& statement, const std::function<void(std::string_view)>& consume);
  void insert(std::string_view table, std::span<const std::string> blocks);

 private:
  std::string tag_;
  Chdb::Connection** handle_;
};

}  // namespace spanfold::engine
