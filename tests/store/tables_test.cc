#include "store/tables.h"

#include "store/own_store.h"
#include "store/reader.h"

namespace spanfold::store {
namespace {

using Descriptors = EmbeddedStore;
using Reading = OwnStore;

std::string sorted_lines(std::vector<std::string> lines) {
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

TEST_F(Descriptors, EveryTableHasOneThatAgreesWithTheSchema) {
  std::vector<std::string> described;
  for (const Table* table : all_tables()) {
    described.push_back(
        fmt::format("{} {:d} {:d} {:d}", table->name, table->expires, table->replaces_rows, table->has_tenants()));
  }
  EXPECT_EQ(sorted_lines(described), text(R"(
      SELECT concatWithSeparator(' ', name, partition_key = 'day', engine = 'ReplacingMergeTree',
                                 name IN (SELECT table FROM system.columns WHERE name = 'tenant')) AS line
      FROM system.tables WHERE database = currentDatabase() AND engine != 'View' ORDER BY line)"));
}

TEST_F(Descriptors, EveryRollupAndViewBelongsToATable) {
  std::vector<std::string> rollups;
  std::vector<std::string> views{std::string(kUncoveredDays.name)};
  for (const Table* table : all_tables()) {
    for (const View* view : table->views) views.emplace_back(view->name);
    for (const Rollup* rollup : table->rollups) {
      views.emplace_back(rollup->name);
      rollups.push_back(fmt::format("{} {}", table->name, rollup->name));
      for (const std::string_view key : rollup->keys)
        EXPECT_EQ(text(fmt::format("SELECT count({}) FROM {}", key, rollup->name)), "0");
    }
  }
  EXPECT_EQ(sorted_lines(rollups), text("SELECT table || ' ' || name AS line FROM system.projections WHERE database = "
                                        "currentDatabase() ORDER BY line"));
  EXPECT_EQ(
      sorted_lines(views),
      text("SELECT name FROM system.tables WHERE database = currentDatabase() AND engine = 'View' ORDER BY name"));
}

TEST_F(Reading, EachReferenceToATableBringsItsTenant) {
  add_spans(noon, 3);
  add_spans(noon, 50, Tenant("neighbour"));
  Reader reader(store(), tenant);
  std::vector<uint64_t> counts;
  const auto note = [&](uint64_t count) { counts.push_back(count); };

  const Sql all = sql("SELECT count() FROM {}", reader.from(kSpans, sql("false OR true")));
  reader.select(sql("SELECT toUInt64(ifNull(({}), 0)) + count() FROM {}", all, reader.from(kSpans)), note);
  EXPECT_THAT(counts, ElementsAre(6));

  const Sql unfiltered =
      sql("SELECT count() FROM {}", reader.from(kSpans, sql("trace_id IN (SELECT trace_id FROM span_rows)")));
  EXPECT_THAT([&] { reader.select(unfiltered, note); }, ThrowsMessage<Error>(HasSubstr("without its tenant")));
}

}  // namespace

}  // namespace spanfold::store
