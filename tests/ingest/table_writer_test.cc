#include "ingest/table_writer.h"

#include "support/test_store.h"
#include "traces/layout/span_batch.h"

namespace spanfold::ingest {
namespace {

TEST(TableWriter, StoresNothingWhileItMayNotInsertAndTakesTheRetry) {
  const Tenant tenant = fresh_tenant();
  Tally tally;
  traces::SpanBatch batch(tenant, std::chrono::days(30), tally, test_shaper());
  batch.add({.trace_id = {1}, .span_id = {1}, .name = "work", .start = now(), .end = now()});
  bool has_turn = false;
  TableWriter writer(test_store(), traces::span_target(), 10, [&] {
    if (!has_turn) fail(Fault::kUnavailable, "the turn has lapsed");
  });

  const TableWriter::Written refused = writer.write({{&batch}}).front();
  ASSERT_FALSE(refused.has_value());
  EXPECT_EQ(refused.error().fault(), Fault::kUnavailable);
  EXPECT_EQ(query_text(fmt::format("SELECT count() FROM span_rows WHERE tenant = '{}'", tenant.name())), "0");

  has_turn = true;
  EXPECT_EQ(writer.write({{&batch}}).front().value(), 1);
}

}  // namespace
}  // namespace spanfold::ingest
