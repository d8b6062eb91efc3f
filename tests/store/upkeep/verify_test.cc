#include "store/upkeep/verify.h"

#include "store/own_store.h"
#include "store/rollups/backfill.h"
#include "store/rollups/comparison.h"
#include "store/upkeep/damage.h"

namespace spanfold::store {
namespace {

// As a power cut can leave it: of the right size.
void fill_with_zeros(const fs::path& file) {
  const uintmax_t size = fs::file_size(file);
  fs::resize_file(file, 0);
  fs::resize_file(file, size);
}

// Each as `problem rollup`, and ` repaired`.
std::vector<std::string> summary(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Finding& finding : findings) {
    lines.push_back(fmt::format("{} {}{}", kProblemNames[std::to_underlying(finding.problem)],
                                finding.rollup.empty() ? public_name_of(finding.table) : finding.rollup,
                                finding.repaired ? " repaired" : ""));
  }
  return lines;
}

class Verify : public EmbeddedStore {
 protected:
  // Two parts on `day` and one on the next, in a store that is closed.
  std::vector<fs::path> closed_with_three_parts() {
    add_spans(noon, 10);
    add_spans(noon + 1h, 20);
    add_spans(noon + days(1), 40);
    std::vector<fs::path> paths = parts();
    close();
    return paths;
  }
};

TEST_F(OwnStore, IsVerifiedWhileInsertsAndMergesGoOn) {
  add_spans(noon, 100);
  const std::jthread writer([&](const std::stop_token& stop) {
    while (sleep_for(50ms, stop)) {
      add_spans(noon, 10);
      for (engine::Engine* shard : store().engine().shards()) shard->run({.sql = "OPTIMIZE TABLE span_rows FINAL"});
    }
  });
  for (int round = 0; round < 2; ++round) EXPECT_THAT(summary(verify(store(), day)), IsEmpty());
}

TEST_F(Verify, ARollupThatIsMissingOrBrokenInOnePartIsNotReadForThatDay) {
  const std::vector<fs::path> paths = closed_with_three_parts();
  fs::resize_file(paths[0] / "facets_hourly.proj/checksums.txt", 0);
  fs::remove_all(paths[1] / "latency_hourly.proj");

  EXPECT_EQ(text("SELECT sum(span_count) FROM facets_hourly"), "60") << "the engine skips the part in silence";
  EXPECT_EQ(counted_through("facets_hourly"), "70 facets_hourly raw");
  EXPECT_EQ(counted_through("latency_hourly"), "70 latency_hourly raw");
  EXPECT_EQ(counted_through("facets_5min"), "70 facets_5min");

  backfill(store(), day);
  EXPECT_EQ(counted_through("facets_hourly"), "70 facets_hourly");
  EXPECT_EQ(counted_through("latency_hourly"), "70 latency_hourly");
}

TEST_F(Verify, NamesARollupThatDiffersKeepsItFromBeingReadAndRebuildsIt) {
  const std::vector<fs::path> paths = closed_with_three_parts();
  fs::remove_all(paths[0] / "facets_hourly.proj");
  fs::copy(paths[1] / "facets_hourly.proj", paths[0] / "facets_hourly.proj");
  ASSERT_EQ(counted_through("facets_hourly"), "80 facets_hourly");

  const Partition partition = list_partitions(store().engine()).at(1);
  ASSERT_EQ(partition.day, day);
  EXPECT_THAT(differing_parts({&partition, 1}, {"facets_hourly", true}, {}),
              ElementsAre(paths[0].parent_path().filename()));

  EXPECT_THAT(verify(store(), day + 1), IsEmpty());
  EXPECT_THAT(summary(verify(store(), day)), ElementsAre("damaged_rollup facets_hourly"));
  EXPECT_EQ(counted_through("facets_hourly"), "70 facets_hourly raw");
  EXPECT_THAT(summary(verify(store(), day, {.repair = true})), ElementsAre("damaged_rollup facets_hourly repaired"));
  EXPECT_EQ(counted_through("facets_hourly"), "70 facets_hourly");
}

TEST_F(Verify, FindsARollupWhoseFilesAreSoundAndWhoseRowsAreNot) {
  // It depends on something besides the rows, as a rollup would after a change in the engine's arithmetic.
  text("ALTER TABLE error_events ADD PROJECTION ages (SELECT day, sum(time < toInt64(now())) GROUP BY day)");
  text(fmt::format("INSERT INTO error_events (day, time) SELECT toDate({}), toInt64(now()) + 1", day));
  ASSERT_TRUE(eventually([&] { return text("SELECT time < toInt64(now()) FROM error_events") == "1"; }));
  EXPECT_THAT(summary(verify(store(), day)), ElementsAre("differs ages"));
  close();
  EXPECT_THAT(store().coverage().uncovered_days("ages"), ElementsAre(day));
  EXPECT_THAT(summary(verify(store(), day, {.repair = true})), ElementsAre("differs ages repaired"));
  EXPECT_THAT(store().coverage().uncovered_days("ages"), IsEmpty());
}

TEST_F(Verify, TheCheckAtStartRebuildsWhatAPowerCutLeftEmptyOrAsZeros) {
  const std::vector<fs::path> paths = closed_with_three_parts();
  fs::resize_file(paths[0] / "facets_daily.proj/data.bin", 0);
  fill_with_zeros(paths[2] / "facets_hourly.proj/data.bin");
  for (const std::string view : {"facets_daily", "facets_hourly"}) {
    EXPECT_THAT([&] { text("SELECT * FROM " + view); }, ThrowsMessage<Error>(HasSubstr("verify --repair")));
  }
  EXPECT_THAT(summary(repair_last_writes(store(), store().engine())),
              ElementsAre("damaged_rollup facets_daily repaired", "damaged_rollup facets_hourly repaired"));
  EXPECT_EQ(counted_through("facets_hourly"), "70 facets_hourly");
  EXPECT_EQ(text("SELECT sum(span_count) FROM facets_daily"), "70");
}

TEST_F(Verify, SetsDamagedRowsAsideAndSaysSoUntilTheyAreDealtWith) {
  const std::vector<fs::path> paths = closed_with_three_parts();
  fill_with_zeros(paths[0] / "data.bin");
  fs::resize_file(paths[2] / "data.bin", 1);

  EXPECT_THAT(stored_days(store()), ElementsAre(kUndated, day, day + 1));
  EXPECT_THAT(summary(verify(store(), day + 1)), ElementsAre("set_aside spans"));
  EXPECT_THAT(summary(verify(store(), day)), ElementsAre("damaged_rows spans"));
  const std::vector<Finding> findings = verify(store(), day, {.repair = true});
  ASSERT_THAT(summary(findings), ElementsAre("set_aside spans"));
  EXPECT_EQ(text("SELECT uniqExact(span_id) FROM span_rows"), "20");
  EXPECT_EQ(counted_through("facets_hourly"), "20 facets_hourly");

  fs::remove_all(findings[0].part);
  EXPECT_THAT(verify(store(), day), IsEmpty());
}

}  // namespace
}  // namespace spanfold::store
