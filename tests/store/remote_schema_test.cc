#include "store/remote_schema.h"

#include <gmock/gmock.h>

#include "engine/rows.h"
#include "store/migrations.h"
#include "support/test_store.h"

namespace spanfold::store {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr engine::Place kReplica{.shard = 2, .replica = 3, .shards = 2, .replicas = 3};

// Keeps the statements that it is given, and has no rows.
struct Recorder : engine::Engine {
  engine::Output run(const engine::Statement& statement) override {
    statements.push_back(statement.sql);
    return test_store().engine().run({.sql = "SELECT toInt32(0) WHERE false"});
  }
  void stream(const engine::Statement&, const std::function<void(std::string_view)>&) override {}
  void insert(std::string_view, std::span<const std::string>) override {}

  std::vector<std::string> statements;
};

TEST(RemoteSchema, AReplicaNamesItsShardAndItselfBeforeTheEnginesOwnArguments) {
  EXPECT_EQ(statement_for_node("ENGINE = MergeTree ORDER BY (a)", "db", kReplica),
            "ENGINE = ReplicatedMergeTree('/spanfold/db/2/{table}', '3') ORDER BY (a)");
  EXPECT_EQ(statement_for_node("ENGINE = ReplacingMergeTree(version) ORDER BY a", "db", kReplica),
            "ENGINE = ReplicatedReplacingMergeTree('/spanfold/db/2/{table}', '3', version) ORDER BY a");
  EXPECT_EQ(statement_for_node("ENGINE = MergeTree ORDER BY a", "db", {.shards = 2}), "ENGINE = MergeTree ORDER BY a");
}

TEST(RemoteSchema, OnAReplicaEveryTableOfDataIsReplicatedAndEveryStatementParses) {
  Recorder node;
  migrate(node, schema_files(), [](std::string sql) { return statement_for_node(std::move(sql), "db", kReplica); });
  int tables = 0;
  for (const std::string& sql : node.statements) {
    if (sql.contains("schema_migrations")) continue;
    const std::string parsed =
        test_store()
            .engine()
            .run({"SELECT formatQuerySingleLine({sql:String})", engine::Params().set("sql", sql)})
            .bytes;
    EXPECT_THAT(parsed, Not(HasSubstr("currentDatabase")));
    if (!parsed.contains("CREATE TABLE")) continue;
    EXPECT_THAT(parsed, testing::ContainsRegex(R"(ENGINE = Replicated\w*MergeTree\('/spanfold/db/2/.table.', '3')"));
    ++tables;
  }
  EXPECT_GT(tables, 0);
}

}  // namespace
}  // namespace spanfold::store
