// Replicated tables against stand-ins, since the test nodes can't replicate.

#include "store/migrate/remote_schema.h"

#include <gmock/gmock.h>

#include "engine/rows.h"
#include "store/migrate/migrations.h"
#include "store/tables.h"
#include "store/upkeep/damage.h"
#include "support/test_store.h"

namespace spanfold::store {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr engine::Place kReplica{.shard = 2, .replica = 3, .shards = 2, .replicas = 3};
const KeeperPaths kPaths{"/spanfold/c/db/2/"};

// Keeps the statements that it is given, and answers each with the rows of `answer`.
struct Recorder : engine::Engine {
  engine::Output run(const engine::Statement& statement) override {
    statements.push_back(statement.sql);
    if (!failure.empty()) throw Error(Fault::kInternal, std::exchange(failure, {}));
    return test_store().engine().run({.sql = answer});
  }
  void stream(const engine::Statement&, const std::function<void(std::string_view)>&) override {}
  void insert(std::string_view, std::span<const std::string>) override {}

  std::vector<std::string> statements;
  std::string answer = "SELECT toInt32(0) WHERE false";
  std::string failure;  // Of the next statement.
};

std::string as_run(const std::string& engine, const engine::Place& place, const KeeperPaths& paths = kPaths) {
  constexpr std::string_view kCreate = "CREATE TABLE IF NOT EXISTS tokens ENGINE = ";
  Recorder node;
  run_on_node(std::string(kCreate) + engine, {place, &node}, "db", paths);
  return node.statements.at(0).substr(kCreate.size());
}

std::string parsed(const std::string& sql) {
  return test_store()
      .engine()
      .run({"SELECT formatQuerySingleLine({sql:String})", engine::Params().set("sql", sql)})
      .bytes;
}

TEST(RemoteSchema, AReplicaNamesItsShardAndItselfBeforeTheEnginesOwnArguments) {
  EXPECT_EQ(as_run("MergeTree ORDER BY (a)", kReplica),
            "ReplicatedMergeTree('/spanfold/c/db/2/tokens', '3') ORDER BY (a)");
  EXPECT_EQ(as_run("ReplacingMergeTree(version) ORDER BY a", kReplica),
            "ReplicatedReplacingMergeTree('/spanfold/c/db/2/tokens', '3', version) ORDER BY a");
  EXPECT_EQ(as_run("MergeTree ORDER BY a", {.shards = 2}), "MergeTree ORDER BY a");
}

TEST(RemoteSchema, ATableGoesWhereItsOtherReplicasAreOrElseUnderItsClustersName) {
  Recorder sibling;
  sibling.answer = "SELECT 'tokens', '/elsewhere/tokens'";
  const KeeperPaths paths = find_keeper_paths(sibling, "eu/1", "db", 2);
  EXPECT_EQ(as_run("MergeTree", kReplica, paths), "ReplicatedMergeTree('/elsewhere/tokens', '3')");
  EXPECT_EQ(paths.of("other"), "/spanfold/eu%2F1/db/2/other");
  EXPECT_NO_THROW(find_keeper_paths(test_store().engine(), "c", "db", 1));
}

TEST(RemoteSchema, ARebuiltReplicaDropsItsOldEntryInKeeper) {
  const std::string create = "CREATE TABLE IF NOT EXISTS tokens ENGINE = MergeTree";
  Recorder node;
  node.failure = "Code: 253. Replica /spanfold/c/db/2/tokens/replicas/3 already exists. (REPLICA_ALREADY_EXISTS)";
  run_on_node(create, {kReplica, &node}, "db", kPaths);
  EXPECT_THAT(node.statements,
              ElementsAre(HasSubstr("CREATE"), "SYSTEM DROP REPLICA '3' FROM ZKPATH '/spanfold/c/db/2/tokens'",
                          HasSubstr("CREATE")));
  EXPECT_THAT(parsed(node.statements.at(1)), HasSubstr("DROP REPLICA"));

  node.failure = "anything else";
  EXPECT_THROW(run_on_node(create, {kReplica, &node}, "db", kPaths), Error);
  EXPECT_EQ(node.statements.size(), 4);
}

TEST(Replicas, ADamagedPartIsFetchedAgainAndNeverDetachedFromAll) {
  Recorder node;
  const std::vector<Finding> damage{{Finding::Problem::kDamagedRows, "spans", "", "20260301_1_1_0"}};
  set_aside({.shard = &node, .table = "spans", .replicated = true}, damage);
  set_aside({.shard = &node, .table = "spans"}, damage);
  EXPECT_THAT(node.statements, ElementsAre("SYSTEM SYNC REPLICA spans LIGHTWEIGHT", HasSubstr("DETACH PART")));
}

TEST(Replicas, RowsAndFilesAreLookedForOnEach) {
  struct Shard : Recorder {
    std::vector<Engine*> replicas() override { return {&first, &second}; }
    Recorder first;
    Recorder second;
  } shard;
  shard.first.answer = "SELECT toUInt64(1) WHERE false";
  shard.second.answer = "SELECT toUInt64(1)";
  EXPECT_TRUE(holds_any(shard, kSpans, sql("true"), {}));

  shard.first.answer = shard.second.answer =
      "SELECT 'spans', 'id', toDate(1), toUInt64(1) AS one, one, one, toInt64(0), true";
  EXPECT_THAT(list_copies(shard), ElementsAre(testing::Field(&Partition::shard, &shard.first),
                                              testing::Field(&Partition::shard, &shard.second)));
}

TEST(RemoteSchema, OnAReplicaEveryTableOfDataIsReplicatedAndEveryStatementParses) {
  Recorder node;
  migrate(node, schema_files(), [&](std::string sql) { run_on_node(std::move(sql), {kReplica, &node}, "db", kPaths); });

  int tables = 0;
  for (const std::string& sql : node.statements) {
    if (sql.contains("schema_migrations") || sql.contains("leases")) continue;
    const std::string statement = parsed(sql);
    EXPECT_THAT(statement, Not(HasSubstr("currentDatabase")));
    if (!statement.contains("CREATE TABLE")) continue;
    EXPECT_THAT(statement, testing::ContainsRegex(R"(ENGINE = Replicated\w*MergeTree\('/spanfold/c/db/2/\w+', '3')"));
    ++tables;
  }
  EXPECT_GT(tables, 0);
}

}  // namespace
}  // namespace spanfold::store
