#include "store/upkeep/upkeep.h"

#include <atomic>
#include <thread>

#include "base/finally.h"
#include "store/own_store.h"
#include "store/rollups/backfill.h"
#include "store/upkeep/compaction.h"
#include "store/upkeep/retention.h"

namespace spanfold::store {
namespace {

using KeepingOnAnyEngine = OwnStore;

class Keeping : public EmbeddedStore {
 protected:
  void add_rollup() {
    text(
        "ALTER TABLE span_rows ADD PROJECTION hours (SELECT tenant, minute - minute % 60, day, count() "
        "GROUP BY tenant, minute - minute % 60, day)");
    text(
        "CREATE VIEW hours AS SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, "
        "finalizeAggregation(`count()`) AS span_count FROM mergeTreeProjection(currentDatabase(), 'span_rows', "
        "'hours')");
    store().coverage().invalidate();
  }

  uint64_t disk_used() {
    uint64_t bytes = 0;
    for (const Partition& partition : list_partitions(store().engine())) bytes += partition.bytes;
    return bytes;
  }
};

TEST_F(KeepingOnAnyEngine, AWrongRollupStaysNotedForAsLongAsItsErrorsStay) {
  store().engine().run(sql("INSERT INTO wrong_rollups SELECT 'errors_daily', toDate({})", day).statement());
  const auto noted_after = [&](Duration age) {
    apply_retention(store(), {.age = days(2), .own = {{RetentionClass::kErrors, days(9)}}}, noon + age);
    return text("SELECT count() > 0 FROM wrong_rollups");
  };
  EXPECT_EQ(noted_after(days(5)), "1");
  EXPECT_EQ(noted_after(days(10)), "0");
}

TEST_F(KeepingOnAnyEngine, ALossIsAnnouncedOnceAndOnlyWhenRowsGo) {
  std::vector<std::string> stored;
  const Retention tiny{.max_disk = 1, .before_loss = [&] { stored.push_back(text("SELECT count() FROM span_rows")); }};
  for (const int later : {0, 1, 2}) add_spans(noon + days(later), 1);
  EXPECT_THAT(apply_retention(store(), tiny, noon + days(2)).dropped, ElementsAre(day, day + 1));
  EXPECT_TRUE(apply_retention(store(), tiny, noon + days(2)).over_limit);
  EXPECT_THAT(stored, ElementsAre("3"));
}

TEST_F(KeepingOnAnyEngine, ADayGoesWithItsRollupsOnceItsLastInstantIsPastTheRetention) {
  const Timestamp midnight = noon + 12h;
  add_spans(noon, 10);
  add_spans(midnight - 1ns, 1);
  add_spans(midnight, 20);
  const auto dropped_with_cut_off = [&](Timestamp cut_off) {
    return apply_retention(store(), {.age = days(30)}, cut_off + days(30)).dropped;
  };

  EXPECT_THAT(dropped_with_cut_off(noon + 1h), IsEmpty());
  EXPECT_THAT(dropped_with_cut_off(midnight - 1ns), IsEmpty());
  EXPECT_EQ(counts(), "31\t31\t31\t31");
  EXPECT_THAT(dropped_with_cut_off(midnight), ElementsAre(day));
  EXPECT_EQ(counts(), "20\t20\t20\t20");
  EXPECT_THAT(dropped_with_cut_off(midnight + 1h), IsEmpty());
  EXPECT_EQ(text("SELECT min(toUInt16(day)) FROM trace_summary"), std::to_string(day + 1));
}

TEST_F(Keeping, PastMaxDiskTheOldestDaysGoFromEveryTableButTodayStays) {
  text(fmt::format("INSERT INTO error_events (tenant, day, time) SELECT 'default', toDate({}), {}", day,
                   unix_nanos(noon)));
  for (int later = 0; later < 3; ++later) add_spans(noon + days(later), 100);
  const auto expire = [&](uint64_t max_disk) {
    return apply_retention(store(), {.max_disk = max_disk}, noon + days(2));
  };

  EXPECT_THAT(expire(disk_used()).dropped, IsEmpty());
  const Expiry first = expire(disk_used() - 1);
  EXPECT_THAT(first.dropped, ElementsAre(day));
  EXPECT_FALSE(first.over_limit);
  EXPECT_EQ(text("SELECT count() FROM error_events"), "0");

  const Expiry second = expire(1);
  EXPECT_THAT(second.dropped, ElementsAre(day + 1));
  EXPECT_TRUE(second.over_limit);
  EXPECT_EQ(counts(), "100\t100\t100\t100");
  EXPECT_NE(text("SELECT count() FROM schema_migrations"), "0");
}

TEST_F(Keeping, PastMaxDiskLogsGoBeforeAnySpan) {
  add_spans(noon, 100);
  text(fmt::format("INSERT INTO trace_logs (tenant, day, time) SELECT 'default', toDate({}), {}", day + 1,
                   unix_nanos(noon + days(1))));

  const Expiry expiry = apply_retention(store(), {.max_disk = disk_used() - 1}, noon + days(2));
  EXPECT_THAT(expiry.dropped, IsEmpty());
  EXPECT_EQ(text("SELECT count() FROM trace_logs"), "0");
  EXPECT_EQ(counts(), "100\t100\t100\t100");
}

TEST_F(Keeping, PastMaxDiskMisdatedRowsGoBeforeAnyDay) {
  for (int later = 0; later < 3; ++later) add_spans(noon + days(later), 100);
  add_spans(kEarliest + 1h, 1, Tenant("importer"));
  const uint64_t max_disk = disk_used() + 100'000;
  add_spans(now() + 23h, 30'000, Tenant("ahead"));
  add_spans(kEarliest + 1h, 20'000, Tenant("unset"));
  add_spans(now(), 5, Tenant("unset"));

  const Expiry expiry = apply_retention(store(), {.max_disk = max_disk});
  EXPECT_THAT(expiry.dropped, IsEmpty());
  EXPECT_THAT(expiry.misdated,
              ElementsAre(testing::Field(&Misdated::rows, 30'000), testing::Field(&Misdated::rows, 20'000)));
  EXPECT_EQ(text("SELECT tenant, count() FROM span_rows GROUP BY tenant ORDER BY tenant"),
            "default\t300\nimporter\t1\nunset\t5");
  EXPECT_EQ(counts(), "306\t306\t306\t306");
}

TEST_F(Keeping, MaxDiskCountsTheFilesOfRowsAndRollups) {
  for (int hour = 0; hour < 2; ++hour) add_spans(noon + hour * 1h, 40'000);
  double in_files = 0;
  for (const fs::path& part : parts()) {
    for (const auto& entry : fs::recursive_directory_iterator(part)) {
      if (entry.is_regular_file()) in_files += static_cast<double>(entry.file_size());
    }
  }
  EXPECT_NEAR(disk_used(), in_files, in_files / 20);
}

TEST_F(Keeping, ANewRollupIsRightAtOnceAndAtEveryStepOfItsBackfill) {
  add_spans(noon, 10);
  add_spans(noon + days(1), 20);
  add_rollup();
  add_spans(noon + days(1), 40);
  EXPECT_EQ(counted_through("hours"), "70 hours raw");
  EXPECT_THAT(verify(store(), day + 1), IsEmpty());

  EXPECT_EQ(find_gaps(store()), (Gaps{{day_of(noon + days(1)), {"hours"}}, {day, {"hours"}}}));

  for (int repeat = 0; repeat < 2; ++repeat) backfill(store(), day + 1);
  EXPECT_EQ(find_gaps(store()).size(), 1);
  EXPECT_EQ(counted_through("hours"), "70 hours raw");
  backfill(store(), day);
  EXPECT_EQ(counted_through("hours"), "70 hours");
}

TEST_F(Keeping, ABackfillThatIsInterruptedIsFinishedAfterARestartWhileIngestGoesOn) {
  add_spans(noon, 10);
  add_spans(noon + days(1), 20);
  add_rollup();
  text("SYSTEM STOP MERGES span_rows");
  {
    const std::jthread stuck([&](const std::stop_token& stop) { EXPECT_THROW(backfill(store(), day, stop), Error); });
    ASSERT_TRUE(eventually([&] { return text("SELECT count() FROM system.mutations WHERE NOT is_done") == "1"; }));
  }
  close();

  Upkeep upkeep(store(), 0);
  const Periodic job("backfill", 50ms, std::bind_front(&Upkeep::fill_gaps, &upkeep));
  uint64_t count = 30;
  EXPECT_TRUE(eventually([&] {
    add_spans(noon, 1);
    EXPECT_THAT(counted_through("hours"), testing::StartsWith(fmt::format("{} ", ++count)));
    return find_gaps(store()).empty();
  }));
  EXPECT_THAT(verify(store(), day), IsEmpty());
}

TEST_F(KeepingOnAnyEngine, RetentionGoesByTheClock) {
  add_spans(noon - days(40), 10);
  add_spans(noon - days(1), 20);
  add_spans(noon, 40);
  Upkeep upkeep(store(), 0);
  upkeep.expire({}, [] {});
  EXPECT_EQ(counts(), "60\t60\t60\t60");

  const Finally reset([] { set_clock_ahead({}); });
  set_clock_ahead(noon + store().retention() - now());
  upkeep.expire({}, [] {});
  EXPECT_EQ(counts(), "40\t40\t40\t40");
}

TEST_F(Keeping, AQuietDayIsMergedButNotTodayAndNotForOneLateSpan) {
  const Timestamp tomorrow = now() + 23h;
  for (const Timestamp start : {noon, noon + 1h, tomorrow, tomorrow}) add_spans(start, 50);
  EXPECT_EQ(merge_closed_days(store(), 1h), 0);
  EXPECT_EQ(merge_closed_days(store(), 0s), 1);
  EXPECT_EQ(parts().size(), 3);
  add_spans(noon, 1);
  EXPECT_EQ(merge_closed_days(store(), 0s), 0);
  EXPECT_EQ(counts(), "201\t201\t201\t201");
}

TEST_F(Keeping, AMergeThatTheEngineAbortsIsBegunAgain) {
  const auto aborted = [&] { return text("SELECT sum(value) FROM system.errors WHERE name = 'ABORTED'"); };
  text("SYSTEM STOP MERGES span_rows");
  for (const Timestamp start : {noon, noon + 1h}) add_spans(start, 50);
  const std::jthread resume([&, before = aborted()] {
    EXPECT_TRUE(eventually([&] { return aborted() != before; }));
    text("SYSTEM START MERGES span_rows");
  });
  EXPECT_EQ(merge_closed_days(store(), 0s), 1);
  EXPECT_EQ(parts().size(), 1);
}

TEST_F(Keeping, AFailedMutationIsWithdrawnSoThatLaterOnesRun) {
  add_spans(noon, 10);
  EXPECT_THROW(mutate(store().engine(), "span_rows", sql("DELETE WHERE throwIf(duration >= 0)"), {}), Error);
  mutate(store().engine(), "span_rows", sql("DELETE WHERE name = 'read'"), {});
  EXPECT_EQ(counts(), "5\t5\t5\t5");
}

}  // namespace
}  // namespace spanfold::store
