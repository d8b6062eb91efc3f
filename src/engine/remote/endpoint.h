#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "engine/remote/address.h"
#include "engine/settings.h"

namespace spanfold::engine {

// No connection was made, so the request had no effect.
class Unreachable : public Error {
 public:
  explicit Unreachable(const std::string& message) : Error(Fault::kUnavailable, message) {}
};

// The request went out and no whole answer came, so it may have had its effect, and may still be running.
class Unanswered : public Error {
 public:
  explicit Unanswered(const std::string& message) : Error(Fault::kUnavailable, message) {}
};

// Text as a string of SQL, for the statements that take no parameters.
std::string sql_literal(std::string_view text);

// One ClickHouse server's HTTP interface. Thread-safe.
//
// A statement with a `query_id` may be silent for as long as the server says that it is at work on it. Once the server
// has failed to say, each request first checks briefly that it is back, so that a queue of them doesn't wait in turn.
class Endpoint {
 public:
  using Consumer = std::function<void(std::string_view)>;

  struct Request {
    Settings parameters;    // Of the URL: settings, `database`, `query_id`, `param_NAME`.
    std::string_view body;  // A statement, unless `has_rows`.
    // The body is the zstd-compressed data of the INSERT in the parameter `query`. It is sent at most once, and only
    // when the server has begun the statement: whatever may yet store a row shows in system.processes.
    bool has_rows = false;
    Workload workload = Workload::kMaintenance;
    Duration timeout{};  // 0 is none.
    std::stop_token cancel;
  };

  // An empty `ca_file` means the system's authorities.
  Endpoint(std::string origin, const RemoteAddress& address, std::string ca_file);

  const std::string& origin() const { return origin_; }

  // Both throw unless the reply is whole and holds no error. Neither hands out any of an error's text as output.
  Output fetch(Request request);
  void stream(Request request, const Consumer& consume);

 private:
  class Exchange;
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  // Returns the number of rows that the server had read when it began to answer.
  uint64_t post(const Request& request, const Consumer& consume);
  uint64_t send(const Request& request, const Consumer& consume);
  bool is_running(const Request& request, Duration timeout);
  Handle take_handle();

  const std::string origin_;
  const std::string user_;
  const std::string password_;
  const std::string ca_file_;

  std::atomic<bool> stalled_ = false;
  std::mutex mutex_;
  std::vector<Handle> idle_;  // Each keeps its connection; guarded by mutex_.
};

}  // namespace spanfold::engine
