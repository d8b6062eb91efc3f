#include "base/ids.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

TEST(Ids, ArePaddedOnTheLeft) {
  EXPECT_EQ(TraceId::from_hex("ABC")->hex(), "00000000000000000000000000000abc");
  EXPECT_EQ(SpanId::from_bytes("\x01\x02")->hex(), "0000000000000102");
  EXPECT_FALSE(SpanId::from_hex("00000000000000001"));
}

TEST(Ids, AreFoundInATraceparent) {
  EXPECT_EQ(parse_trace_reference("00-000000000000000000000000000000ff-00000000000000aa-01"), TraceId{0xff});
  EXPECT_FALSE(parse_trace_reference("checkout"));
}

}  // namespace
}  // namespace spanfold
