#include "store/backup/backup.h"

#include "base/file.h"
#include "store/migrate/migrations.h"
#include "store/own_store.h"

namespace spanfold::store {
namespace {

class Backup : public OwnStore {
 protected:
  std::string backup() {
    std::string bytes;
    write_backup(store(), [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  fs::path saved(std::string_view bytes) {
    std::ofstream(scratch("backup"), std::ios::binary) << bytes;
    return scratch("backup");
  }

  std::string digests() {
    std::string all;
    for (const Table& table : backed_up_tables()) {
      all += text("SELECT count(), sum(cityHash64(toString(tuple(*)))) FROM " + std::string(table.name) +
                  (table.replaces_rows ? " FINAL" : "")) +
             "\n";
    }
    return all;
  }
};

TEST_F(Backup, RestoresEveryColumnOfEveryTableAndOnlyIntoAnEmptyStore) {
  // Random rows, so that a table which is added later is covered too.
  for (const Table& table : backed_up_tables()) {
    if (table.name == "span_rows") continue;
    text(fmt::format("INSERT INTO {} SELECT * FROM generateRandom() LIMIT 1", table.name));
  }
  const std::array attributes{Attribute{"line\nbreak", {.text = std::string_view("\0\"", 2)}}};
  add_spans(noon, 20'000, tenant, attributes);
  add_spans(noon + days(1), 5, Tenant("neighbour"));
  const std::string before = digests();
  const fs::path file = saved(backup());
  EXPECT_EQ(check_backup(file).at("span_rows"), 20'005);
  EXPECT_THAT([&] { restore_backup(store(), file); }, ThrowsMessage<Error>(HasSubstr("already has rows")));

  start_afresh();
  restore_backup(store(), file);
  EXPECT_EQ(digests(), before);
  EXPECT_EQ(counted_through("facets_hourly"), "20000 facets_hourly");
}

TEST_F(Backup, ARestoreThatStoppedMidwayIsNotServedAndStartsOver) {
  if (on_clickhouse()) GTEST_SKIP() << "changes a table by hand";
  text("INSERT INTO tokens (tenant) SELECT 'default'");
  add_spans(noon, 10);
  const fs::path file = saved(backup());
  start_afresh();
  text("ALTER TABLE tokens ADD CONSTRAINT none CHECK tenant = ''");
  EXPECT_THROW(restore_backup(store(), file), Error);
  close();
  ASSERT_EQ(text("SELECT count() FROM span_rows"), "10");
  EXPECT_THAT([&] { refuse_unfinished_restore(store()); }, ThrowsMessage<Error>(HasSubstr("did not finish")));

  text("ALTER TABLE tokens DROP CONSTRAINT none");
  restore_backup(store(), file);
  EXPECT_EQ(text("SELECT count() FROM span_rows"), "10");
  EXPECT_NO_THROW(refuse_unfinished_restore(store()));
}

TEST_F(Backup, RefusesAFileThatIsCutOffDamagedNewerOrOfAnotherKind) {
  add_spans(noon, 3);
  add_spans(noon + days(1), 3);
  const std::string bytes = backup();
  const auto refusal = [&](std::string_view content) -> std::string {
    try {
      check_backup(saved(content));
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  };
  ASSERT_EQ(refusal(bytes), "");

  const size_t body = bytes.find('\n') + 1;
  for (size_t at = body; at < bytes.size(); at += 7) {
    ASSERT_THAT(refusal(bytes.substr(0, at)), HasSubstr("damaged or cut off")) << at;
    std::string changed = bytes;
    changed[at] = static_cast<char>(~changed[at]);
    ASSERT_THAT(refusal(changed), HasSubstr("damaged or cut off")) << at;
  }
  const size_t second_block = bytes.find(R"({"table")", body + 1);
  EXPECT_THAT(refusal(bytes.substr(0, body) + bytes.substr(second_block)), HasSubstr("don't add up"));
  EXPECT_THAT(refusal(fmt::format("{{\"spanfold_backup\":1,\"format\":{}}}\n", schema_version() + 1)),
              HasSubstr("newer Spanfold"));
  EXPECT_THAT(refusal("{}\n"), HasSubstr("not a file that"));
  EXPECT_THAT(refusal(""), HasSubstr("not a file that"));
}

}  // namespace
}  // namespace spanfold::store
