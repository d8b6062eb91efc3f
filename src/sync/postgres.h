#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pg_conn;

namespace spanfold::sync {

// A connection to PostgreSQL. Not thread-safe.
// A failure is an Error: kOverloaded when a lock wasn't to be had, kUnavailable when a new connection may do better.
class Postgres {
 public:
  using Row = std::vector<std::string>;  // NULL is empty.

  // `dsn` is a URL or `key=value` pairs. Throws kUnauthorized if a running server turns the connection down.
  explicit Postgres(const std::string& dsn);

  // Without `values` for $1, $2 and so on, `sql` may be several statements, and the rows are the last one's.
  std::vector<Row> run(const std::string& sql, const std::vector<std::string>& values = {});
  // The first column of the first row; empty without one.
  std::string value(const std::string& sql, const std::vector<std::string>& values = {});
  bool holds(const std::string& condition, const std::vector<std::string>& values = {});

  // Runs `COPY ... TO STDOUT`, and hands over each row with its line end.
  void copy_out(const std::string& sql, const std::function<void(std::string_view)>& consume);

  // Commits if `work` returns. Nothing is kept on the session, so a pooler in transaction mode will do.
  void transaction(const std::function<void()>& work);

 private:
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

}  // namespace spanfold::sync
