#include "base/time.h"

#include <gtest/gtest.h>

namespace spanfold {
namespace {

using namespace std::chrono_literals;

std::string reformat(std::string_view text) {
  const auto time = parse_time(text, from_unix_nanos(1'700'000'000'000'000'001));
  return time ? format_time(*time) : "invalid";
}

TEST(Time, ParsesEveryFormToTheNanosecond) {
  EXPECT_EQ(reformat("2024-02-29T23:59:59.999999999Z"), "2024-02-29T23:59:59.999999999Z");
  EXPECT_EQ(reformat("2024-03-01t01:30:00.5+02:00"), "2024-02-29T23:30:00.500000000Z");
  EXPECT_EQ(reformat("2024-03-01 01:30:00 02:00"), "2024-02-29T23:30:00.000000000Z");
  EXPECT_EQ(reformat("2024-03-01"), "2024-03-01T00:00:00.000000000Z");
  EXPECT_EQ(reformat("1700000000.000000007"), "2023-11-14T22:13:20.000000007Z");
  EXPECT_EQ(reformat("now-24h"), "2023-11-13T22:13:20.000000001Z");
  EXPECT_EQ(reformat("now+1m"), "2023-11-14T22:14:20.000000001Z");
}

TEST(Time, ClampsFarTimes) {
  EXPECT_EQ(reformat("0001-01-01"), format_time(kEarliest));
  EXPECT_EQ(reformat("9999-12-31T23:59:59Z"), format_time(kLatest));
}

TEST(Time, RefusesWhatIsAmbiguousOrWrong) {
  for (const char* text : {"", "yesterday", "2023-02-29", "2024-03-01T00:00:00", "1700000000000", "now-1", "1.2.3",
                           "02024-3-1T00:00:000Z", "002024-3-1"}) {
    EXPECT_EQ(reformat(text), "invalid") << text;
  }
}

TEST(Duration, ParsesUnitsAndSums) {
  EXPECT_EQ(parse_duration("1.5s"), 1500ms);
  EXPECT_EQ(parse_duration("1h30m"), 90min);
  EXPECT_EQ(parse_duration("0.000000001s"), 1ns);
  for (const char* text : {"", "5", "-1s", "s", "1x", "999999999999d"}) EXPECT_FALSE(parse_duration(text)) << text;
}

TEST(Duration, FormatsForPeople) {
  EXPECT_EQ(format_duration(1250ms), "1.25s");
  EXPECT_EQ(format_duration(340us), "340µs");
  EXPECT_EQ(format_duration(0ns), "0ns");
}

}  // namespace
}  // namespace spanfold
