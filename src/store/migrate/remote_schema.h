#pragma once

#include <map>
#include <string>

#include "engine/remote/remote.h"

namespace spanfold::store {

// Where the replicas of a shard's tables meet in Keeper.
struct KeeperPaths {
  std::string prefix;                           // Of the tables that no replica has yet.
  std::map<std::string, std::string> existing;  // By table.

  std::string of(const std::string& table) const {
    return existing.contains(table) ? existing.at(table) : prefix + table;
  }
};

// Asks the shard's replicas, so that a rebuilt one joins the others wherever they are.
KeeperPaths find_keeper_paths(engine::Engine& shard, std::string_view cluster, std::string_view database,
                              uint32_t number);

// Runs a statement of the schema on one node: in `database` whoever asks, and with replicated tables if the node's
// shard has replicas.
void run_on_node(std::string statement, const engine::RemoteEngine::Node& node, const std::string& database,
                 const KeeperPaths& paths);

// Brings every node to the current schema, and on a cluster puts a table in front of each table and view. Each step is
// harmless when repeated, so a crash does no harm, and neither do several servers that start at once.
void migrate_remote(engine::RemoteEngine& remote);

}  // namespace spanfold::store
