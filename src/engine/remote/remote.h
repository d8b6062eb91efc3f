#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/periodic.h"
#include "engine/engine.h"
#include "engine/remote/database.h"
#include "engine/remote/layout.h"
#include "engine/remote/replica_choice.h"

namespace spanfold::engine {

// ClickHouse over HTTP: one server, or every node of a cluster.
//
// On a cluster each node has the schema as written in a local database. The current database has a table of the same
// name in front of each of those: Distributed where rows are sharded, and Merge where each shard has them all.
class RemoteEngine final : public Engine {
 public:
  struct Node {
    Place place;
    Engine* engine;  // In its local database.
  };

  // Checks the servers, all of which must be up, and creates the databases.
  RemoteEngine(const RemoteOptions& options, const Limits& limits);

  Output run(const Statement& statement) override;
  void stream(const Statement& statement, const std::function<void(std::string_view)>& consume) override;
  void insert(std::string_view table, std::span<const std::string> blocks) override;
  std::vector<Engine*> shards() override { return shards_; }

  const std::vector<Node>& members() const { return nodes_; }
  // Call once every node has the schema. From then on, reads avoid the replicas that are behind.
  void watch_replicas();
  // Empty for one server, whose two databases are the same.
  const std::string& cluster() const { return cluster_; }
  const std::string& database() const { return address_.database; }
  std::string local_database() const { return cluster_.empty() ? database() : database() + "_local"; }

 private:
  Engine& front_for_reads();
  void check_replicas();
  void write(std::string_view table, const std::function<void(Engine&)>& write_to);
  bool is_on_every_shard(std::string_view table);
  void await_unfinished_writes();
  std::set<std::string> running_writes();
  void sync_replicas();

  const RemoteAddress address_;
  const std::string cluster_;
  std::deque<Endpoint> endpoints_;
  std::deque<RemoteDatabase> databases_;  // Owns what the next four point to.
  RemoteDatabase* front_;
  std::vector<Engine*> replica_fronts_;  // Each reads the replicas of one number, from 1 on.
  std::vector<Engine*> shards_;          // By number.
  std::vector<Node> nodes_;              // In the order of their addresses.

  std::mutex tables_mutex_;
  std::set<std::string, std::less<>> sharded_tables_;  // Guarded by tables_mutex_.

  // A write that failed may still be running, and so may one of an earlier process.
  std::atomic<uint64_t> failed_writes_ = 1;
  std::atomic<uint64_t> failures_awaited_ = 0;

  std::mutex reports_mutex_;
  std::vector<ReplicaReport> reports_;  // Empty without replicas; guarded by reports_mutex_.
  std::optional<Periodic> replica_watch_;
};

}  // namespace spanfold::engine
