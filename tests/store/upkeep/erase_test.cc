#include "store/upkeep/erase.h"

#include "base/file.h"
#include "store/dictionary.h"
#include "store/own_store.h"

namespace spanfold::store {
namespace {

using Erase = EmbeddedStore;

TEST_F(Erase, TakesOneTenantsRowsOutOfTheRollupsAndOffTheDisk) {
  // Without compression, so that the files can be searched.
  for (const char* table : {"span_rows", "span_shapes"})
    text(fmt::format("ALTER TABLE {} MODIFY SETTING default_compression_codec = 'NONE'", table));
  const std::string person = "o'brien\\\t%@example.org";
  const std::array theirs{Attribute{"user.id", {.text = person}}};
  const std::array others{Attribute{"user.id", {.text = "someone"}}};
  add_spans(noon, 10, tenant, theirs, theirs);
  add_spans(noon, 20, tenant, others);
  add_spans(noon, 40, Tenant("neighbour"), others);
  text("OPTIMIZE TABLE span_rows FINAL");
  const auto on_disk = [&](std::string_view wanted) {
    return std::ranges::any_of(fs::recursive_directory_iterator(directory()), [&](const fs::directory_entry& entry) {
      return entry.is_regular_file() && read_file(entry).contains(wanted);
    });
  };
  const auto rows_of = [](std::string_view user) {
    return RowSet{&kSpans, sql("shape IN (SELECT id FROM {} WHERE attributes['user.id'] = {}) OR false",
                               Sql::typed("Identifier", kSpanShapes.name), user)};
  };
  ASSERT_TRUE(await_removal(store(), 120s));
  ASSERT_TRUE(on_disk("@example.org"));

  EXPECT_EQ(count_rows(store(), tenant, rows_of(person)), 10);
  Eraser(store()).erase(tenant, rows_of(person));
  sweep_dictionary(store(), Eraser(store()), tenant, kSpans, {});
  ASSERT_TRUE(await_removal(store(), 120s));
  EXPECT_FALSE(on_disk("@example.org"));
  EXPECT_EQ(counted_through("facets_hourly"), "20 facets_hourly");
  EXPECT_THAT(verify(store(), day), IsEmpty());

  Eraser(store()).erase(tenant, rows_of("someone"));
  EXPECT_EQ(text("SELECT tenant, count() FROM span_rows GROUP BY tenant"), "neighbour\t40");
}

}  // namespace
}  // namespace spanfold::store
