// The ways in which the embedded engine would lose data or answer wrongly in silence, and the guard against each.

#include <cstdlib>
#include <fstream>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "engine/block.h"
#include "engine/embedded/embedded.h"
#include "model/tenant.h"
#include "support/disk_shim.h"
#include "support/eventually.h"
#include "support/seed.h"
#include "support/test_store.h"

namespace spanfold::engine {
namespace {

namespace fs = std::filesystem;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Noise : Block {
  Values<uint64_t> number{*this, "number", "UInt64"};
};

class Guards : public testing::Test {
 protected:
  static constexpr uint64_t kRowsPerPart = 10'000;  // 80 KB that don't compress.

  void SetUp() override {
    if (on_clickhouse()) GTEST_SKIP() << "these are the embedded engine's";
    shared_store->TearDown();
    // A death test runs the program again, and must find the same folder.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (std::getenv(kFolder) == nullptr) setenv(kFolder, scratch_.emplace().path().c_str(), 1);
  }

  void TearDown() override {
    engine_.reset();
    unsetenv(kFolder);
  }

  static fs::path folder() { return std::getenv(kFolder); }

  Engine& engine() {
    if (!engine_) {
      engine_ = open_embedded(folder(), {});
      engine_->run({.sql = R"(
          CREATE TABLE IF NOT EXISTS noise (number UInt64, PROJECTION counts (SELECT number % 8, count() GROUP BY number % 8))
          ENGINE = MergeTree ORDER BY number)"});
    }
    return *engine_;
  }

  void restart() { engine_.reset(); }

  std::string text(const std::string& sql) { return query_text(engine(), sql); }

  void insert_part() {
    Noise noise;
    for (uint64_t row = 0; row < kRowsPerPart; ++row) noise.number.add(uint64_t{random_()});
    engine().insert("noise", std::vector{noise.encode()});
  }

  // Reads every row, where count() would trust the parts' own word.
  uint64_t readable_rows() { return std::stoull(text("SELECT uniqExact(number) FROM noise")); }
  fs::path only_part() { return text("SELECT path FROM system.parts WHERE table = 'noise' AND active"); }

  static void limit_files_to(rlim_t bytes) {
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

 private:
  static constexpr const char* kFolder = "TEST_GUARDED_FOLDER";

  std::optional<ScratchDirectory> scratch_;
  std::unique_ptr<Engine> engine_;
  std::mt19937_64 random_{test_seed()};
};

TEST_F(Guards, AFailedWriteOfAnInsertEndsTheProcessUnacknowledged) {
  EXPECT_EXIT(
      {
        insert_part();
        limit_files_to(40'000);
        insert_part();
      },
      ExitedWithCode(1), "can't write .*tmp_insert.*Free some space");
  EXPECT_EQ(readable_rows(), kRowsPerPart);
}

TEST_F(Guards, AFailedWriteOfAMergeEndsTheProcessWithItsSourcesWhole) {
  EXPECT_EXIT(
      {
        limit_files_to(120'000);
        insert_part();
        insert_part();
        text("OPTIMIZE TABLE noise FINAL");
      },
      ExitedWithCode(1), "can't write .*tmp_merge");
  EXPECT_EQ(readable_rows(), 2 * kRowsPerPart);
}

TEST_F(Guards, AnEmptyMutationFileDoesNotStopTheStart) {
  insert_part();
  const fs::path table = only_part().parent_path().parent_path();
  restart();
  std::ofstream(table / "mutation_7.txt").close();
  EXPECT_EQ(readable_rows(), kRowsPerPart);
}

TEST_F(Guards, ANearlyFullDiskRefusesInsertsUntilItHasRoom) {
  insert_part();
  setenv("TEST_DISK_FULL", folder().c_str(), 1);
  EXPECT_THAT([&] { insert_part(); }, ThrowsMessage<Error>(HasSubstr("free some")));
  unsetenv("TEST_DISK_FULL");
  insert_part();
  EXPECT_EQ(readable_rows(), 2 * kRowsPerPart);
}

TEST_F(Guards, TheEnginesOwnRefusalForLackOfSpaceNamesTheFix) {
  text("ALTER TABLE noise MODIFY SETTING min_free_disk_ratio_to_perform_insert = 1");
  EXPECT_THAT([&] { insert_part(); }, ThrowsMessage<Error>(HasSubstr("too little space left: free some")));
  EXPECT_EQ(readable_rows(), 0);
}

TEST_F(Guards, AnInsertReturnsWithItsProjectionsOnDisk) {
  insert_part();
  ASSERT_TRUE(fs::exists(only_part() / "counts.proj"));
  EXPECT_THAT(unsynced_files(only_part()), IsEmpty());
}

TEST_F(Guards, AMergeIsOnDiskBeforeItReplacesItsSources) {
  insert_part();
  insert_part();
  text("OPTIMIZE TABLE noise FINAL");
  ASSERT_THAT(only_part().native(), HasSubstr("all_1_2_"));
  EXPECT_THAT(unsynced_files(only_part()), IsEmpty());
}

TEST_F(Guards, AnInsertByStatementIsOnDiskToo) {
  text("INSERT INTO noise SELECT 1");
  EXPECT_THAT(unsynced_files(only_part()), testing::Each(testing::Property(&fs::path::native, HasSubstr(".proj/"))));
}

TEST_F(Guards, ACancelledMergeEndsAndLaterOnesRun) {
  for (int part = 0; part < 2; ++part) text("INSERT INTO noise SELECT number FROM numbers(1000000)");
  text("ALTER TABLE noise ADD INDEX slow sleepEachRow(0.00005) TYPE minmax");
  {
    const std::jthread merging([&](const std::stop_token& stop) {
      EXPECT_THROW(engine().run({.sql = "OPTIMIZE TABLE noise FINAL", .cancel = stop}), Error);
    });
    ASSERT_TRUE(eventually([&] { return text("SELECT count() FROM system.merges") != "0"; }));
  }
  EXPECT_EQ(text("SELECT max(level) FROM system.parts WHERE table = 'noise'"), "0");
  text("ALTER TABLE noise DROP INDEX slow");
  text("OPTIMIZE TABLE noise FINAL");
  EXPECT_EQ(text("SELECT count() FROM system.parts WHERE table = 'noise' AND active"), "1");
}

TEST_F(Guards, AFailedQuerysOutputNeverReachesTheNextCaller) {
  EXPECT_THROW(text("SELECT repeat('secret', 100), throwIf(number = 50000) FROM numbers(60000) "
                    "SETTINGS max_block_size = 100, max_threads = 1, output_format_parallel_formatting = 0"),
               Error);
  EXPECT_EQ(text("SELECT 'mine'").substr(0, 20), "mine");
}

}  // namespace
}  // namespace spanfold::engine
