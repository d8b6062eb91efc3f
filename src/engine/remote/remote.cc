#include "engine/remote/remote.h"

#include <map>
#include <thread>

#include "engine/rows.h"

namespace spanfold::engine {
namespace {

using namespace std::chrono_literals;

// What a server's profile must not decide, beyond the settings that the embedded engine needs too.
Settings remote_settings(uint32_t replicas) {
  return {
      {"session_timezone", "UTC"},
      {"max_partition_size_to_drop", "0"},
      // A table in front of another has its columns, but not the settings that allowed them.
      {"allow_suspicious_low_cardinality_types", "1"},
      {"distributed_foreground_insert", "1"},
      {"skip_unavailable_shards", "0"},
      // A shard that accepts connections and then stalls must fail the statement soon.
      {"handshake_timeout_ms", "4000"},
      {"connections_with_failover_max_tries", "2"},
      // A subquery sees all shards. One that only needs its own shard's rows can say so: SETTINGS ... = 'local'.
      {"distributed_product_mode", "global"},
      // A lookup by the sharding key goes to one shard, and a GROUP BY that key is finished on the shards.
      {"optimize_skip_unused_shards", "1"},
      {"optimize_skip_unused_shards_rewrite_in", "0"},
      // An acknowledged row is on every replica, so any of them gives the exact answer.
      {"insert_quorum", std::to_string(replicas)},
      {"insert_quorum_timeout", "30000"},
      {"alter_sync", "2"},
      // A query reads the replica whose rollups were found complete.
      {"load_balancing", "in_order"},
      // Repeats are dropped before the insert, and rows that were erased may be sent again.
      {"deduplicate_insert", "disable"},
  };
}

std::string layout_of(const Place& place, const std::string& cluster) {
  if (cluster.empty()) return "a single server";
  return fmt::format("shard {} of {} in cluster {} with weight {}, {}", place.shard, place.shards, cluster,
                     place.weight, place.replicas > 1 ? "replicated" : "not replicated");
}

}  // namespace

RemoteEngine::RemoteEngine(const RemoteOptions& options, const Limits& limits)
    : address_(parse_remote_address(options.url)), cluster_(options.cluster) {
  std::vector<Endpoint*> all;
  all.reserve(address_.origins.size());
  for (const std::string& origin : address_.origins) {
    all.push_back(&endpoints_.emplace_back(origin, address_, options.ca_file));
  }
  const std::vector<Place> places = discover_places(all, cluster_);
  const auto open = [&](const std::vector<Endpoint*>& endpoints, const std::string& name, Settings settings = {}) {
    settings.merge(remote_settings(places.front().replicas));
    return &databases_.emplace_back(endpoints, name, limits, std::move(settings));
  };

  front_ = open(all, database());
  std::map<uint32_t, std::vector<Endpoint*>> by_shard;
  std::map<uint32_t, std::vector<Endpoint*>> by_replica;
  for (size_t i = 0; i < all.size(); ++i) {
    for (const std::string& name : {database(), local_database()}) {
      claim_database(*all[i], name, layout_of(places[i], cluster_));
    }
    nodes_.push_back({places[i], open({all[i]}, local_database())});
    by_shard[places[i].shard].push_back(all[i]);
    by_replica[places[i].replica].push_back(all[i]);
  }
  for (const auto& [number, endpoints] : by_shard) {
    RemoteDatabase* shard = open(endpoints, local_database());
    // By their numbers, so that servers agree on the order however their addresses list the nodes.
    std::map<uint32_t, Engine*> replicas;
    for (const Node& node : nodes_) {
      if (node.place.shard == number) replicas[node.place.replica] = &*node.engine;
    }
    for (const auto& [place, replica] : replicas) shard->add_replica(*replica);
    shards_.push_back(shard);
  }
  for (const auto& [number, endpoints] : by_replica) {
    replica_fronts_.push_back(
        open(endpoints, database(),
             {{"load_balancing", "first_or_random"}, {"load_balancing_first_offset", std::to_string(number - 1)}}));
  }
}

void RemoteEngine::watch_replicas() {
  if (replica_fronts_.size() == 1) return;
  check_replicas();
  replica_watch_.emplace("checking the replicas", 1s, [this](const std::stop_token&) { check_replicas(); });
}

void RemoteEngine::check_replicas() {
  std::vector<ReplicaReport> reports;
  reports.reserve(nodes_.size());
  for (const Node& node : nodes_) reports.push_back({node.place, state_of_replica(*node.engine)});
  const std::lock_guard lock(reports_mutex_);
  reports_ = std::move(reports);
}

Engine& RemoteEngine::front_for_reads() {
  const std::lock_guard lock(reports_mutex_);
  const std::optional<uint32_t> number = choose_replica(reports_);
  return number ? *replica_fronts_.at(*number - 1) : *front_;
}

Output RemoteEngine::run(const Statement& statement) {
  Output output;
  if (const std::string table = insert_target(statement.sql); !table.empty()) {
    write(table, [&](Engine& target) { output = target.run(statement); });
    return output;
  }
  // Ingest reads to learn what is stored, and must not miss rows that are still on their way.
  if (statement.workload == Workload::kIngest) await_unfinished_writes();
  return front_for_reads().run(statement);
}

void RemoteEngine::stream(const Statement& statement, const std::function<void(std::string_view)>& consume) {
  front_for_reads().stream(statement, consume);
}

void RemoteEngine::insert(std::string_view table, std::span<const std::string> blocks) {
  write(table, [&](Engine& target) { target.insert(table, blocks); });
}

void RemoteEngine::write(std::string_view table, const std::function<void(Engine&)>& write_to) {
  await_unfinished_writes();
  try {
    if (!is_on_every_shard(table)) return write_to(*front_);
    // With a shard down, no copy changes. If one goes down midway, the copy that this process reads hasn't changed
    // yet, so that a retry finds the whole job still to do.
    for (Engine* shard : shards_) shard->run({.sql = "SELECT 1", .workload = Workload::kIngest});
    Engine* const own = shards_[nodes_[front_->preferred()].place.shard - 1];
    for (Engine* shard : shards_) {
      if (shard != own) write_to(*shard);
    }
    write_to(*own);
  } catch (...) {
    ++failed_writes_;
    throw;
  }
}

bool RemoteEngine::is_on_every_shard(std::string_view table) {
  if (cluster_.empty()) return false;
  const std::lock_guard lock(tables_mutex_);
  if (sharded_tables_.empty()) {
    const Output names = front_->run(
        {.sql = "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine = 'Distributed'",
         .workload = Workload::kIngest});
    RowReader().each(names.bytes, [&](const std::string& name) { sharded_tables_.insert(name); });
  }
  return !sharded_tables_.contains(table);
}

// Waits for the writes that are running now, whoever began them, but not for later ones.
void RemoteEngine::await_unfinished_writes() {
  const uint64_t failures = failed_writes_;
  if (failures_awaited_ >= failures) return;

  std::set<std::string> awaited = running_writes();
  for (const auto deadline = std::chrono::steady_clock::now() + 10s; !awaited.empty();) {
    if (std::chrono::steady_clock::now() > deadline) {
      fail(Fault::kUnavailable, "an earlier insert is still running in ClickHouse: send again shortly");
    }
    std::this_thread::sleep_for(100ms);
    const std::set<std::string> running = running_writes();
    std::erase_if(awaited, [&](const std::string& id) { return !running.contains(id); });
  }
  if (nodes_.front().place.replicas > 1) sync_replicas();
  failures_awaited_ = failures;
}

// A write that missed its quorum may be on one replica only, and any of them may be asked about its retry.
void RemoteEngine::sync_replicas() {
  for (const Node& node : nodes_) {
    const Output tables = node.engine->run(
        {.sql = "SELECT table FROM system.replicas WHERE database = currentDatabase()", .workload = Workload::kIngest});
    RowReader().each(tables.bytes, [&](const std::string& table) {
      node.engine->run(
          {.sql = fmt::format("SYSTEM SYNC REPLICA {} LIGHTWEIGHT", table), .workload = Workload::kIngest});
    });
  }
}

std::set<std::string> RemoteEngine::running_writes() {
  const Statement statement{
      "SELECT initial_query_id FROM system.processes WHERE startsWith(initial_query_id, {prefix:String})",
      Params().set("prefix", kWriteIdPrefix), Workload::kIngest};
  std::set<std::string> ids;
  for (const Node& node : nodes_) {
    RowReader().each(node.engine->run(statement).bytes, [&](const std::string& id) { ids.insert(id); });
  }
  return ids;
}

}  // namespace spanfold::engine
