#include "engine/remote/replica_choice.h"

#include <gmock/gmock.h>

#include "support/test_store.h"

namespace spanfold::engine {
namespace {

using enum ReplicaState;

// Two shards of two replicas.
std::optional<uint32_t> choice_among(std::array<ReplicaState, 4> states) {
  std::vector<ReplicaReport> reports;
  reports.reserve(states.size());
  for (uint32_t i = 0; i < states.size(); ++i) reports.push_back({{1 + i / 2, 1 + i % 2, 2, 2}, states[i]});
  return choose_replica(reports);
}

TEST(ReplicaChoice, ReadsGoToANumberThatIsWholeInEveryShard) {
  EXPECT_EQ(choice_among({kWhole, kWhole, kWhole, kWhole}), std::nullopt);
  EXPECT_EQ(choice_among({kWhole, kWhole, kBehind, kWhole}), 2);
  EXPECT_EQ(choice_among({kWhole, kDown, kWhole, kBehind}), 1);
}

TEST(ReplicaChoice, WithoutOneReadsGoOnOnlyIfNoReplicaWouldAnswerShort) {
  EXPECT_EQ(choice_among({kDown, kWhole, kWhole, kDown}), std::nullopt);
  EXPECT_THAT([] { choice_among({kDown, kWhole, kWhole, kBehind}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("replica 2 of shard 2 has not caught up")));
}

// Puts rows in the place of the system tables, and keeps the statement's own columns and conditions.
struct FakeReplica : Engine {
  Output run(const Statement& statement) override {
    Engine& real = *test_store().engine().shards().front();
    EXPECT_NO_THROW(real.run(statement));
    std::string sql = statement.sql;
    const auto replace = [&](std::string_view table, const std::string& row) {
      sql.replace(sql.find(table), table.size(), fmt::format("(SELECT currentDatabase() AS database, {})", row));
    };
    replace("system.replicas", fmt::format("{} AS is_readonly", is_readonly));
    replace("system.replication_queue", fmt::format("'GET_PART' AS type, '{}' AS source_replica", source));
    return real.run({.sql = sql});
  }
  void stream(const Statement&, const std::function<void(std::string_view)>&) override {}
  void insert(std::string_view, std::span<const std::string>) override {}

  bool is_readonly = false;
  std::string source = "1";
};

TEST(ReplicaChoice, AReplicaIsBehindWhileItRefillsButNotWhileAnInsertIsOnItsWay) {
  FakeReplica node;
  EXPECT_EQ(state_of_replica(node), kWhole);
  node.source = "";
  EXPECT_EQ(state_of_replica(node), kBehind);
  node.source = "1";
  node.is_readonly = true;
  EXPECT_EQ(state_of_replica(node), kBehind);
  EXPECT_EQ(state_of_replica(*test_store().engine().shards().front()), kBehind);  // It has no replicated table.
}

}  // namespace
}  // namespace spanfold::engine
