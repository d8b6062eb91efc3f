#include "formats/otlp/logs.h"

#include <gtest/gtest.h>

#include "formats/reported.h"

namespace spanfold::formats {
namespace {

TEST(OtlpLogs, KeepsErrorsAndCountsTheRest) {
  Reported reported;
  decode_otlp_logs(R"({"resource_logs": [{"scope_logs": [{"log_records": [
    {"severityNumber": 16, "severityText": "ERROR", "body": {"stringValue": "a warning"}},
    {"severityNumber": "SEVERITY_NUMBER_FATAL2", "observedTimeUnixNano": "5", "body": {"intValue": "7"}, "spanId": "?"},
    {"severityNumber": 17, "attributes": 3},
    {"severityText": "Error", "body": {"stringValue": "by its name"}},
    {"body": {"stringValue": "unused"}, "attributes": [
      {"key": "exception.type", "value": {"stringValue": "Boom"}},
      {"key": "exception.message", "value": {"stringValue": "used"}}]}]}]}]})",
                   Encoding::kJson, reported, reported.tally);
  ASSERT_EQ(reported.events.size(), 3);
  EXPECT_EQ(reported.events[0].at("time"), "1970-01-01T00:00:00.000000005Z");
  EXPECT_EQ(reported.events[0].at("message"), "7");
  EXPECT_EQ(reported.events[1].at("message"), "by its name");
  EXPECT_EQ(reported.events[2].at("type"), "Boom");
  EXPECT_EQ(reported.events[2].at("message"), "used");
  for (const Counter counter : {Counter::kSkippedLog, Counter::kLogMalformed, Counter::kRepairedErrorId}) {
    EXPECT_EQ(reported.tally[counter], 1);
  }
}

}  // namespace
}  // namespace spanfold::formats
