#include "model/tenant.h"
#include "support/test_store.h"

namespace spanfold::engine {
namespace {

TEST(Stream, ItsPiecesMakeUpOneOutput) {
  const Statement select{.sql = "SELECT number, toString(number) FROM numbers(25) SETTINGS max_block_size = 10"};
  std::string streamed;
  test_store().engine().stream(select, [&](std::string_view piece) { streamed += piece; });
  EXPECT_EQ(streamed, test_store().engine().run(select).bytes);
}

}  // namespace
}  // namespace spanfold::engine
