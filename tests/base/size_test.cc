#include "base/size.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

TEST(Size, TellsBinaryFromDecimalUnits) {
  EXPECT_EQ(parse_size("1.5GiB"), 3 * kGiB / 2);
  EXPECT_EQ(parse_size("2g"), 2 * kGiB);
  EXPECT_EQ(parse_size("20 MB"), 20'000'000);
  EXPECT_FALSE(parse_size("lots"));
}

}  // namespace
}  // namespace spanfold
