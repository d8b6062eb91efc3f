#include "store/own_store.h"
#include "traces/layout/span_table.h"
#include "traces/layout/stored_spans.h"

namespace spanfold::store {
namespace {

using SpansAndShapes = OwnStore;

TEST_F(SpansAndShapes, ASpanThatWentWithItsShapeWhileItWasReadIsLeftOut) {
  add_spans(noon, 10);
  Reader reader(store(), tenant);
  for (const std::string_view column : {"shape", "resource_id"}) {
    const Sql rows = sql("(SELECT * REPLACE (if(name = 'read', 'gone', {0}) AS {0}) FROM {1})", Sql::name(column),
                         traces::from_spans(reader, sql("true")));
    traces::SpanSet set;
    set.load_from(reader, rows);
    EXPECT_THAT(set.spans(),
                testing::AllOf(testing::SizeIs(5), testing::Each(testing::Field(&traces::StoredSpan::name, "write"))));
  }
}

TEST_F(SpansAndShapes, ASpanThatIsStoredWithoutItsShapeIsAFailure) {
  add_spans(noon, 1);
  for (engine::Engine* shard : store().engine().shards()) shard->run({.sql = "TRUNCATE TABLE span_shapes"});
  Reader reader(store(), tenant);
  EXPECT_THAT([&] { traces::SpanSet().load(reader, sql("true")); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("lacks its shape")));
}

}  // namespace
}  // namespace spanfold::store
