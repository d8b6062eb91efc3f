#include "engine/remote/database.h"

#include <random>
#include <thread>
#include <utility>

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <zstd.h>

#include "base/log.h"
#include "engine/failure.h"

namespace spanfold::engine {
namespace {

using namespace std::chrono_literals;

std::string random_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::string compress_blocks(std::span<const std::string> blocks) {
  std::string joined;
  for (const std::string& block : blocks) joined += block;
  std::string packed(ZSTD_compressBound(joined.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), joined.data(), joined.size(), /*level=*/1);
  if (ZSTD_isError(size) != 0) fail(Fault::kInternal, "can't compress an insert: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

// Past the server's own limit, so that this ends only the wait for one that has stopped answering.
Duration timeout_for(Workload workload, const Limits& limits) {
  switch (workload) {
    case Workload::kQuery:
      return limits.query_time + 5s;
    case Workload::kIngest:
      return 60s;
    case Workload::kControl:
      return 10s;
    case Workload::kMaintenance:
      break;
  }
  return 0s;  // The endpoint gives up on a server that is no longer at work on it.
}

// Servers and proxies limit the size of a URL, so large parameters are set beforehand in a session, by the statement
// that this returns. Small ones go into `request`.
std::string bind_parameters(const Params& params, Endpoint::Request& request) {
  size_t room = 2 * kKiB;
  std::vector<std::string> assignments;
  for (const auto& [name, value] : params.values()) {
    if (const size_t size = name.size() + value.size(); size <= room) {
      request.parameters["param_" + name] = value;
      room -= size;
    } else {
      assignments.push_back(fmt::format("param_{} = {}", name, sql_literal(value)));
    }
  }
  if (assignments.empty()) return {};
  request.parameters["session_id"] = random_id();
  return fmt::format("SET {}", fmt::join(assignments, ", "));
}

// A server doesn't notice that its client has left until it has something to send.
void kill_abandoned(Endpoint& endpoint, const std::string& query_id) noexcept {
  try {
    endpoint.fetch({.parameters = {{"param_id", query_id}},
                    .body = "KILL QUERY WHERE query_id = {id:String} ASYNC",
                    .timeout = 5s});
  } catch (const Error& error) {
    log::warning("can't cancel a query: {}", error.what());
  }
}

}  // namespace

std::string insert_target(std::string_view sql) {
  static const RE2 pattern(R"(^\s*INSERT\s+INTO\s+(\w+))");
  std::string table;
  RE2::PartialMatch(sql, pattern, &table);
  return table;
}

RemoteDatabase::RemoteDatabase(std::vector<Endpoint*> endpoints, std::string name, Limits limits, Settings settings)
    : endpoints_(std::move(endpoints)), name_(std::move(name)), limits_(limits), settings_(std::move(settings)) {}

Output RemoteDatabase::run(const Statement& statement) {
  Output output;
  for (const auto deadline = std::chrono::steady_clock::now() + 5s;; std::this_thread::sleep_for(3ms)) {
    try {
      send_statement(statement,
                     [&](Endpoint& endpoint, const Endpoint::Request& request) { output = endpoint.fetch(request); });
      return output;
    } catch (const AlreadyRunning&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
    }
  }
}

void RemoteDatabase::stream(const Statement& statement, const std::function<void(std::string_view)>& consume) {
  send_statement(statement,
                 [&](Endpoint& endpoint, const Endpoint::Request& request) { endpoint.stream(request, consume); });
}

void RemoteDatabase::insert(std::string_view table, std::span<const std::string> blocks) {
  const std::string body = compress_blocks(blocks);
  Endpoint::Request request = request_for(Workload::kIngest, /*writes=*/true);
  request.parameters["query"] = fmt::format("INSERT INTO {} FORMAT Native", table);
  request.body = body;
  request.has_rows = true;
  send_to_any(request, [](Endpoint& endpoint, const Endpoint::Request& sent) { endpoint.fetch(sent); });
}

Endpoint::Request RemoteDatabase::request_for(Workload workload, bool writes) const {
  Settings parameters = settings_;
  parameters.merge(statement_settings(workload, limits_));
  parameters["database"] = name_;
  parameters["query_id"] = fmt::format("{}{}", writes ? kWriteIdPrefix : "spanfold-", random_id());
  return {.parameters = std::move(parameters), .workload = workload, .timeout = timeout_for(workload, limits_)};
}

void RemoteDatabase::send_statement(const Statement& statement, const Send& send) {
  if (statement.cancel.stop_requested()) fail(Fault::kCancelled, "the query was cancelled");
  Endpoint::Request request = request_for(statement.workload, /*writes=*/!insert_target(statement.sql).empty());
  request.parameters["default_format"] = statement.format;
  request.cancel = statement.cancel;
  // ClickHouse refuses a statement while another with its id is running.
  if (!statement.serial_name.empty())
    request.parameters["query_id"] = fmt::format("spanfold-{}-{}", name_, statement.serial_name);
  const std::string preamble = bind_parameters(statement.params, request);

  send_to_any(request, [&](Endpoint& endpoint, Endpoint::Request next) {
    if (!preamble.empty()) {
      Endpoint::Request first = next;
      first.parameters["query_id"] = "spanfold-" + random_id();
      first.body = preamble;
      endpoint.fetch(first);
      next.parameters["close_session"] = "1";
    }
    next.body = statement.sql;
    send(endpoint, next);
  });
}

void RemoteDatabase::send_to_any(const Endpoint::Request& request, const Send& send) {
  const size_t first = preferred_;
  for (size_t tried = 1;; ++tried) {
    Endpoint& endpoint = *endpoints_[(first + tried - 1) % endpoints_.size()];
    try {
      return send(endpoint, request);
    } catch (const Unreachable&) {
      preferred_ = (first + tried) % endpoints_.size();
      if (tried == endpoints_.size()) throw;
    } catch (const Unanswered&) {
      preferred_ = (first + tried) % endpoints_.size();
      throw;
    } catch (...) {
      if (request.cancel.stop_requested()) kill_abandoned(endpoint, request.parameters.at("query_id"));
      throw;
    }
  }
}

}  // namespace spanfold::engine
