#include "store/migrate/remote_schema.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/http/url.h"
#include "engine/rows.h"
#include "store/catalog.h"
#include "store/migrate/migrations.h"

namespace spanfold::store {
namespace {

using engine::Engine;
using engine::Params;

// A table or a view.
struct Relation {
  std::string name;
  std::vector<std::string> columns;
  std::string signature;  // Changes with any column.
};

std::vector<Relation> list_relations(Engine& node, const std::string& database) {
  const engine::Output output = node.run({R"(
      SELECT table, groupArray(name), toString(arraySort(groupArray((name, type, default_expression))))
      FROM system.columns WHERE database = {database:String} AND NOT startsWith(table, '_tmp') GROUP BY table)",
                                          Params().set("database", database)});
  std::vector<Relation> relations;
  engine::RowReader().each(output.bytes,
                           [&](const std::string& name, const std::vector<std::string>& columns,
                               const std::string& signature) { relations.push_back({name, columns, signature}); });
  return relations;
}

// A rollup or a view is spread like its table, and by the same key if it has that column.
std::string distributed_engine(const engine::RemoteEngine& remote, const Relation& relation) {
  const Table* owner = find_owner(relation.name);
  const std::string_view key = owner == nullptr ? "" : owner->sharded_by;
  if (key.empty() && relation.name != kUncoveredDays.name) {
    return fmt::format("Merge('{}', '^{}$')", remote.local_database(), relation.name);
  }
  return fmt::format("Distributed({}, '{}', '{}'{})", engine::sql_literal(remote.cluster()), remote.local_database(),
                     relation.name,
                     std::ranges::count(relation.columns, key) > 0 ? fmt::format(", cityHash64({})", key) : "");
}

void create_distributed_tables(const engine::RemoteEngine& remote, Engine& node) {
  const std::vector<Relation> locals = list_relations(node, remote.local_database());
  const std::vector<Relation> fronts = list_relations(node, remote.database());
  for (const Relation& local : locals) {
    const auto front = std::ranges::find(fronts, local.name, &Relation::name);
    if (front != fronts.end() && front->signature == local.signature) continue;
    node.run({.sql = fmt::format("{0} `{1}`.{2} AS {2} ENGINE = {3}",
                                 front == fronts.end() ? "CREATE TABLE IF NOT EXISTS" : "CREATE OR REPLACE TABLE",
                                 remote.database(), local.name, distributed_engine(remote, local))});
  }
}

// The embedded engine has such settings in its configuration, and a server's is not Spanfold's to change. What the
// schema or an operator has set on a table stays.
void apply_table_settings(Engine& node) {
  engine::Settings settings = engine::table_settings();
  settings["old_parts_lifetime"] = "0";  // Merges are synced, and erased rows must leave the disk.
  const engine::Output tables = node.run({.sql = "SELECT name, engine_full FROM system.tables WHERE database = "
                                                 "currentDatabase() AND engine LIKE '%MergeTree'"});
  engine::RowReader().each(tables.bytes, [&](std::string_view table, std::string_view definition) {
    std::vector<std::string> lacking;
    for (const auto& [name, value] : settings) {
      if (definition.contains(fmt::format(" {} = ", name))) continue;
      lacking.push_back(fmt::format("{} = {}", name, engine::sql_literal(value)));
    }
    if (!lacking.empty())
      node.run({.sql = fmt::format("ALTER TABLE {} MODIFY SETTING {}", table, fmt::join(lacking, ", "))});
  });
}

}  // namespace

KeeperPaths find_keeper_paths(Engine& shard, std::string_view cluster, std::string_view database, uint32_t number) {
  KeeperPaths paths{fmt::format("/spanfold/{}/{}/{}/", percent_encode(cluster), database, number)};
  for (Engine* replica : shard.replicas()) {
    each_row(*replica, {.sql = "SELECT table, zookeeper_path FROM system.replicas WHERE database = currentDatabase()"},
             [&](const std::string& table, const std::string& path) { paths.existing.emplace(table, path); });
  }
  return paths;
}

void run_on_node(std::string statement, const engine::RemoteEngine::Node& node, const std::string& database,
                 const KeeperPaths& paths) {
  // A view would take the database of whoever reads it.
  RE2::GlobalReplace(&statement, R"(currentDatabase\(\))", fmt::format("'{}'", database));
  std::string table;
  RE2::PartialMatch(statement, R"(CREATE TABLE IF NOT EXISTS (\w+))", &table);
  if (const Table* created = find_table(table);
      node.place.replicas == 1 || created == nullptr || created->is_per_node) {
    node.engine->run({.sql = statement});
    return;
  }

  const std::string path = engine::sql_literal(paths.of(table));
  const bool has_arguments = RE2::PartialMatch(statement, R"(ENGINE = \w*MergeTree\(\w)");
  RE2::Replace(
      &statement, has_arguments ? R"(ENGINE = (\w*MergeTree)\()" : R"(ENGINE = (\w*MergeTree)(?:\(\))?)",
      fmt::format(R"(ENGINE = Replicated\1({}, '{}'{})", path, node.place.replica, has_arguments ? ", " : ")"));
  try {
    node.engine->run({.sql = statement});
  } catch (const Error& error) {
    if (!std::string_view(error.what()).contains("REPLICA_ALREADY_EXISTS")) throw;
    // The node was rebuilt, and Keeper still knows its former self. ClickHouse refuses this for a replica that is
    // alive.
    node.engine->run({.sql = fmt::format("SYSTEM DROP REPLICA '{}' FROM ZKPATH {}", node.place.replica, path)});
    node.engine->run({.sql = statement});
  }
}

void migrate_remote(engine::RemoteEngine& remote) {
  for (const engine::RemoteEngine::Node& node : remote.members()) {
    const uint32_t number = node.place.shard;
    const KeeperPaths paths =
        find_keeper_paths(*remote.shards().at(number - 1), remote.cluster(), remote.local_database(), number);
    migrate(*node.engine, schema_files(),
            [&](std::string statement) { run_on_node(std::move(statement), node, remote.local_database(), paths); });
    apply_table_settings(*node.engine);
    if (!remote.cluster().empty()) create_distributed_tables(remote, *node.engine);
  }
}

}  // namespace spanfold::store
