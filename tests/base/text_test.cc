#include "base/text.h"

#include <gtest/gtest.h>

#include "base/ids.h"
#include "base/json.h"

namespace spanfold {
namespace {

TEST(Text, RepairsOnlyTheBadBytes) {
  EXPECT_TRUE(is_utf8("naïve 🙂"));
  EXPECT_FALSE(is_utf8("\xed\xa0\xbd"));
  EXPECT_EQ(repair_utf8("a\xff\xfez"), "a\uFFFD\uFFFDz");
  EXPECT_EQ(repair_utf8("\xe2\x82z\xf0\x9f"), "\uFFFDz\uFFFD");
}

TEST(Text, SpellsOutWhatATerminalWouldObey) { EXPECT_EQ(printable("a\x1b[2J\nü"), "a\\u001b[2J\\nü"); }

TEST(Text, ReadsBothBase64Alphabets) {
  EXPECT_EQ(encode_base64("\xfb\xff"), "+/8=");
  EXPECT_EQ(decode_base64("+/8="), "\xfb\xff");
  EXPECT_EQ(decode_base64("-_8"), "\xfb\xff");
  EXPECT_FALSE(decode_base64("a*b="));
}

TEST(Ids, ArePaddedOnTheLeft) {
  EXPECT_EQ(TraceId::from_hex("ABC")->hex(), "00000000000000000000000000000abc");
  EXPECT_EQ(SpanId::from_bytes("\x01\x02")->hex(), "0000000000000102");
  EXPECT_FALSE(SpanId::from_hex("00000000000000001"));
}

TEST(Ids, AreFoundInATraceparent) {
  EXPECT_EQ(parse_trace_reference("00-000000000000000000000000000000ff-00000000000000aa-01"), TraceId{0xff});
  EXPECT_FALSE(parse_trace_reference("checkout"));
}

TEST(Json, KeepsDoublesApartFromIntegers) {
  EXPECT_EQ(to_text(json::array{3, 3.0, 12.5, json::object{}, "\"\n"}), R"([3,3.0,12.5,{},"\"\n"])");
}

}  // namespace
}  // namespace spanfold
