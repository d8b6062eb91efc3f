#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/remote/endpoint.h"
#include "engine/settings.h"

namespace spanfold::engine {

// How the ids of Spanfold's writes begin, in system.processes.
inline constexpr std::string_view kWriteIdPrefix = "spanfold-write-";

// The table that a statement inserts into, or nothing.
std::string insert_target(std::string_view sql);

// A database that any of several servers can answer for. It stays with one for as long as that can be reached.
// A failed insert may still be running.
class RemoteDatabase final : public Engine {
 public:
  // `settings` are added to those of each statement's workload.
  RemoteDatabase(std::vector<Endpoint*> endpoints, std::string name, Limits limits, Settings settings);

  Output run(const Statement& statement) override;
  void stream(const Statement& statement, const std::function<void(std::string_view)>& consume) override;
  void insert(std::string_view table, std::span<const std::string> blocks) override;

  std::vector<Engine*> replicas() override { return replicas_.empty() ? Engine::replicas() : replicas_; }

  // For a shard, before it is used.
  void add_replica(Engine& replica) { replicas_.push_back(&replica); }
  // Which of the endpoints the next statement goes to first.
  size_t preferred() const { return preferred_; }

 private:
  using Send = std::function<void(Endpoint&, const Endpoint::Request&)>;

  Endpoint::Request request_for(Workload workload, bool writes) const;
  void send_statement(const Statement& statement, const Send& send);
  void send_to_any(const Endpoint::Request& request, const Send& send);

  const std::vector<Endpoint*> endpoints_;
  const std::string name_;
  const Limits limits_;
  const Settings settings_;
  std::vector<Engine*> replicas_;
  std::atomic<size_t> preferred_ = 0;
};

}  // namespace spanfold::engine
