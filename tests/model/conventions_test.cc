#include "model/conventions.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

TEST(Sampling, AThresholdGivesTheAdjustedCount) {
  EXPECT_EQ(adjusted_count("vendor=1, ot=rv:12;th:c"), 4);
  EXPECT_EQ(adjusted_count("ot=th:8"), 2);
  for (const char* state : {"", "ot=th:0", "ot=th:", "ot=th:xyz", "not=th:8", "ot=th:800000000000000"})
    EXPECT_EQ(adjusted_count(state), 1) << state;
}

}  // namespace
}  // namespace spanfold
