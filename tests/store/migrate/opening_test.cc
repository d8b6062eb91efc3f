// The data directory and the migrations.

#include "base/file.h"
#include "engine/embedded/embedded.h"
#include "store/migrate/migrations.h"
#include "store/own_store.h"

namespace spanfold::store {
namespace {

using Opening = EmbeddedStore;

TEST_F(Opening, AFolderIsHeldByOneOwnerAtATime) {
  {
    const DataDirectory held(directory());
    EXPECT_THAT([&] { DataDirectory{directory()}; }, ThrowsMessage<Error>(HasSubstr("another process holds")));
  }
  EXPECT_NO_THROW(DataDirectory{directory()});
}

TEST_F(Opening, AFolderOfANewerFormatOrEngineIsRefusedUntouched) {
  for (const std::string& format :
       {fmt::format("format {}\nengine {}\n", schema_version() + 1, engine::embedded_version()),
        std::string("format 1\nengine 100.1.1\n"), std::string("something else")}) {
    replace_file(directory() / "FORMAT", format);
    EXPECT_THAT([&] { store(); }, ThrowsMessage<Error>(HasSubstr("newer Spanfold")));
    EXPECT_EQ(read_file(directory() / "FORMAT"), format);
    EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory())), 1);
  }
}

TEST_F(Opening, AFolderOfAnOlderFormatIsTakenOver) {
  replace_file(directory() / "FORMAT", "format 0\r\nengine 9.1\r\n");
  store();
  EXPECT_EQ(read_file(directory() / "FORMAT"),
            fmt::format("format {}\nengine {}\n", schema_version(), engine::embedded_version()));
}

TEST_F(Opening, AnUpgradeThatFailsBeforeItsFirstStatementLeavesTheFolderToTheOldProgram) {
  replace_file(directory() / "FORMAT", "format 1\nengine 9.1\n");
  replace_file(directory() / "engine", "no folder");
  EXPECT_ANY_THROW(store());
  EXPECT_EQ(read_file(directory() / "FORMAT"), "format 1\nengine 9.1\n");
}

TEST_F(Opening, AMigrationsLastStatementNeedsNoSemicolon) {
  std::vector files(schema_files().begin(), schema_files().end());
  files.push_back({"9000_later.sql", "CREATE VIEW first AS SELECT 1; \r\nCREATE VIEW last AS SELECT 2\n-- The end.\n"});
  migrate(store().engine(), files);
  EXPECT_EQ(text("SELECT * FROM first, last"), "1\t2");
}

TEST_F(Opening, AMigrationThatStoppedMidwayIsResumedAndOneThatFinishedIsNotRunAgain) {
  std::vector files(schema_files().begin(), schema_files().end());
  files.push_back({"9000_later.sql", R"(
      CREATE TABLE IF NOT EXISTS first (n UInt8) ENGINE = MergeTree ORDER BY n;
      -- This fails until the table is there;
      SELECT * FROM obstacle;
      CREATE TABLE IF NOT EXISTS second (n UInt8) ENGINE = MergeTree ORDER BY n;
  )"});
  const std::string created = "SELECT groupArraySorted(2)(name) FROM system.tables WHERE name IN ('first', 'second')";
  EXPECT_THROW(migrate(store().engine(), files), Error);
  close();
  EXPECT_EQ(text(created), "['first']");

  text("CREATE VIEW obstacle AS SELECT 1");
  migrate(store().engine(), files);
  EXPECT_EQ(text(created), "['first','second']");
  text("DROP VIEW obstacle");
  EXPECT_NO_THROW(migrate(store().engine(), files));
  EXPECT_THAT([&] { migrate(store().engine()); }, ThrowsMessage<Error>(HasSubstr("newer Spanfold")));
}

TEST_F(Opening, EveryFileOfTheSchemaIsHarmlessWhenRepeated) {
  add_spans(noon, 10);
  const std::string schema = "SELECT create_table_query FROM system.tables WHERE database = 'spanfold' ORDER BY name";
  const std::string before = text(schema);
  text("TRUNCATE TABLE schema_migrations");
  close();
  EXPECT_EQ(text(schema), before);
  EXPECT_EQ(counted_through("facets_hourly"), "10 facets_hourly");
}

}  // namespace
}  // namespace spanfold::store
