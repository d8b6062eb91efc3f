#include "access/ingest_limit.h"

#include <gtest/gtest.h>

namespace spanfold::access {
namespace {

using namespace std::chrono_literals;

constexpr IngestLimit::Clock::time_point kBeginning{1h};

TEST(IngestLimit, ABigRequestIsPaidOffByItsTenantAlone) {
  IngestLimit limit(1000);
  limit.charge(Tenant(), 10'000, kBeginning);
  EXPECT_EQ(limit.pause_for(Tenant(), kBeginning), 9s);
  EXPECT_EQ(limit.pause_for(Tenant(), kBeginning + 8500ms), 1s);
  EXPECT_EQ(limit.pause_for(Tenant(), kBeginning + 9s), 0s);
  EXPECT_EQ(limit.pause_for(Tenant("other"), kBeginning), 0s);
}

TEST(IngestLimit, AnEagerSenderGetsTheRateAndSavesUpNothingWhileIdle) {
  IngestLimit limit(1000);
  limit.charge(Tenant(), 1, kBeginning - 30min);
  uint64_t passed = 0;
  for (auto time = kBeginning; time < kBeginning + 100s; time += 10ms) {
    if (limit.pause_for(Tenant(), time) > 0s) continue;
    limit.charge(Tenant(), 100, time);
    passed += 100;
  }
  EXPECT_EQ(passed, 101'000U);
}

TEST(IngestLimit, ZeroIsNoLimit) {
  IngestLimit limit(0);
  limit.charge(Tenant(), UINT64_MAX, kBeginning);
  EXPECT_EQ(limit.pause_for(Tenant(), kBeginning), 0s);
}

}  // namespace
}  // namespace spanfold::access
