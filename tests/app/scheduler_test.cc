#include "app/scheduler.h"

#include <atomic>

#include "store/own_store.h"

namespace spanfold::app {
namespace {

using namespace std::chrono_literals;

// Each Leases stands for a server.
class Servers : public store::OwnStore {
 protected:
  void SetUp() override {
    if (!on_clickhouse()) GTEST_SKIP() << "only ClickHouse is shared";
    OwnStore::SetUp();
  }

  engine::Engine* node() { return store().engine().nodes().front(); }
};

TEST_F(Servers, OneRunsAJobAndAnotherTakesOverWhenItStops) {
  std::array<std::atomic<int>, 2> alone{};
  std::array<std::atomic<int>, 2> each{};
  const auto jobs_of = [&](size_t server) {
    return std::vector<Job>{
        {"alone", 10ms, [&, server](const std::stop_token&) { ++alone[server]; }},
        {"each", 10ms, [&, server](const std::stop_token&) { ++each[server]; }, Job::Runner::kEveryServer}};
  };
  store::Leases first_leases(node());
  store::Leases second_leases(node());
  std::optional<Scheduler> first(std::in_place, first_leases, jobs_of(0));
  ASSERT_TRUE(eventually([&] { return alone[0] > 0; }));

  const Scheduler second(second_leases, jobs_of(1));
  ASSERT_TRUE(eventually([&] { return each[0] > 30 && each[1] > 30; }));
  EXPECT_EQ(alone[1], 0);

  first.reset();
  EXPECT_TRUE(eventually([&] { return alone[1] > 0; }));
}

TEST_F(Servers, NoTwoHoldALeaseAtOnce) {
  std::array leases{store::Leases(node()), store::Leases(node())};
  std::atomic<int> holders = 0;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (size_t i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      for (int round = 0; round < 5; ++round) {
        store::Lease lease(leases[i % 2], "shared");
        lease.hold(1min);
        EXPECT_EQ(++holders, 1);
        sleep_for(5ms, {});
        --holders;
      }
    });
  }
}

TEST_F(Servers, ALeaseLapsesWhenItsRenewalsFail) {
  store::Leases leases(node(), 2s);
  store::Lease lease(leases, "shared");
  lease.hold(1min);
  node()->run({.sql = "ALTER TABLE leases ADD CONSTRAINT closed CHECK name = ''"});
  sleep_for(2s, {});
  EXPECT_THAT([&] { lease.check(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("has lapsed")));
}

}  // namespace

}  // namespace spanfold::app
