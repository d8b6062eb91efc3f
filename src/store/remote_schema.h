#pragma once

#include <string>

#include "engine/remote.h"

namespace spanfold::store {

// A statement of the schema as one node runs it: in `database` whoever asks, and with replicated tables if the
// node's shard has replicas.
std::string statement_for_node(std::string statement, const std::string& database, const engine::Place& place);

// Brings every node to the current schema, and on a cluster puts a table in front of each table and view. Each step is
// harmless when repeated, so a crash does no harm, and neither do several servers that start at once.
void migrate_remote(engine::RemoteEngine& remote);

}  // namespace spanfold::store
