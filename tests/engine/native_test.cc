#include "engine/native.h"

#include "model/tenant.h"
#include "support/test_store.h"

namespace spanfold::engine {
namespace {

std::string native(const std::string& sql) { return test_store().engine().run({.sql = sql, .format = "Native"}).bytes; }

TEST(Native, FindsTheEndOfABlockOfEveryTypeAndNeverBeforeItIsWhole) {
  const std::string block = native(R"(
      SELECT number, toUInt128(number), toFloat32(number), number = 1 ? true : false, today(), now(), now64(9),
             repeat('x', number * 50), toFixedString('ab', 3), CAST(number % 2 AS Enum8('(' = 0, ',' = 1)),
             toLowCardinality(toString(number)), nullIf(number, 2), toLowCardinality(nullIf(toString(number), '1')),
             range(number), [range(number), []], CAST([] AS Array(LowCardinality(String))),
             CAST(map(toString(number), 'v') AS Map(LowCardinality(String), LowCardinality(String)))
      FROM numbers(5))");
  const std::optional<NativeBlock> first = first_block(block + block);
  ASSERT_TRUE(first);
  EXPECT_EQ(first->size, block.size());
  EXPECT_EQ(first->rows, 5);
  for (size_t size = 0; size < block.size(); ++size) ASSERT_FALSE(first_block(block.substr(0, size))) << size;
}

TEST(Native, FollowsADictionaryWithWideIndexes) {
  const std::string block = native("SELECT toLowCardinality(toString(number)), 1 FROM numbers(1000)");
  EXPECT_EQ(first_block(block).value().size, block.size());
}

TEST(Native, RefusesATypeThatItDoesNotKnow) { EXPECT_THROW(first_block(native("SELECT (1, 2)")), Error); }

}  // namespace
}  // namespace spanfold::engine
