#include "base/text.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

TEST(Text, RepairsOnlyTheBadBytes) {
  EXPECT_TRUE(is_utf8("naïve 🙂"));
  EXPECT_FALSE(is_utf8("\xed\xa0\xbd"));
  EXPECT_EQ(repair_utf8("a\xff\xfez"), "a\uFFFD\uFFFDz");
  EXPECT_EQ(repair_utf8("\xe2\x82z\xf0\x9f"), "\uFFFDz\uFFFD");
}

TEST(Text, EscapesControlCharacters) { EXPECT_EQ(printable("a\x1b[2J\nü"), "a\\u001b[2J\\nü"); }

TEST(Text, ReadsBothBase64Alphabets) {
  EXPECT_EQ(encode_base64("\xfb\xff"), "+/8=");
  EXPECT_EQ(decode_base64("+/8="), "\xfb\xff");
  EXPECT_EQ(decode_base64("-_8"), "\xfb\xff");
  EXPECT_FALSE(decode_base64("a*b="));
}

}  // namespace
}  // namespace spanfold
