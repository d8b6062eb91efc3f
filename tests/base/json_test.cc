#include "base/json.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

TEST(Json, KeepsDoublesApartFromIntegers) {
  EXPECT_EQ(to_text(json::array{3, 3.0, 12.5, json::object{}, "\"\n"}), R"([3,3.0,12.5,{},"\"\n"])");
}

}  // namespace
}  // namespace spanfold
