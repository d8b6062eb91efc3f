#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/json.h"
#include "formats/otlp/logs.h"
#include "formats/sentry/sentry.h"
#include "model/attribute_json.h"

namespace spanfold::formats {
namespace {

// Each event as JSON.
struct Reported : ErrorSink, LogSink, SpanSink {
  void set_origin(const Origin&) override {}
  void add(const Span&) override {}

  void add(const LogRecord& record, const Origin& origin) override {
    Arena arena;
    add(error_of(record, arena).value(), origin);
  }

  void add(const ErrorEvent& event, const Origin& origin) override {
    events.push_back({{"time", format_time(event.time)},
                      {"type", event.type},
                      {"message", event.message},
                      {"stack", event.stack},
                      {"fingerprint", event.fingerprint},
                      {"id", event.sender_id},
                      {"span", event.span_id.hex()},
                      {"attributes", to_plain_json(event.attributes)},
                      {"resource", to_plain_json(origin.resource)}});
  }

  std::vector<json::object> events;
  Tally tally;
};

json::object sentry_event(std::string event) {
  std::erase(event, '\n');
  Reported reported;
  decode_sentry_envelope("{}\n{\"type\":\"event\"}\n" + event, {reported, reported, reported.tally, 7});
  return reported.events.at(0);
}

TEST(Sentry, AnExceptionWithItsCause) {
  const json::object event = sentry_event(R"({"timestamp": 1700000000.123, "release": "1.2", "environment": "prod",
    "fingerprint": ["db", 5], "user": {"id": 42}, "tags": [["service", "shop"]],
    "request": {"url": "https://shop.example/a?b", "headers": {"user-agent": "curl/8"}},
    "contexts": {"trace": {"span_id": "00000000000000ab"}},
    "exception": {"values": [{"type": "IOError", "value": "disk"}, {"type": "SaveError", "value": "half \ud83d",
      "stacktrace": {"frames": [{"filename": "lib.js", "function": "?", "lineno": 1, "in_app": false},
                                {"filename": "app.js", "function": "save", "lineno": 2, "colno": 3}]}}]}})");
  EXPECT_EQ(event, parse_json(R"j({"time": "2023-11-14T22:13:20.123000000Z", "type": "SaveError", "message": "half �",
    "stack": "SaveError: half �\n    at save (app.js:2:3)\n    at <anonymous> (lib.js:1) [library]\nCaused by: IOError: disk",
    "fingerprint": "db\n5", "id": "", "span": "00000000000000ab",
    "attributes": {"service": "shop", "user.id": 42, "url.full": "https://shop.example/a?b", "user_agent.original": "curl/8"},
    "resource": {"service.name": "shop", "service.version": "1.2", "deployment.environment.name": "prod"}})j"));
}

TEST(Sentry, MessagesAndFieldsOfTheWrongType) {
  for (const char* message :
       {R"("message": "hi")", R"("message": {"formatted": "hi"})", R"("logentry": {"message": "hi"})"}) {
    const json::object event = sentry_event(fmt::format(
        R"({{{}, "timestamp": "2026-01-02T03:04:05", "user": {{"email": "a@b"}}, "tags": 3, "exception": [7]}})",
        message));
    EXPECT_EQ(event.at("message"), "hi");
    EXPECT_EQ(event.at("time"), "2026-01-02T03:04:05.000000000Z");
    EXPECT_EQ(event.at("attributes").at("user.id"), "a@b");
    EXPECT_EQ(event.at("resource").at("service.name"), "sentry-7");
  }
}

TEST(Sentry, SkipsOtherItemsByTheirLength) {
  Reported reported;
  const std::string envelope =
      "{\"event_id\":\"e1\"}\r\n{\"type\":\"attachment\",\"length\":4}\n\n{\xff\n\n{\"type\":\"session\"}\n{}\n"
      "{\"type\":\"event\",\"length\":2}\n{}\n";
  EXPECT_EQ(decode_sentry_envelope(envelope, {reported, reported, reported.tally, 1}), "e1");
  EXPECT_EQ(reported.events.at(0).at("id"), "e1");
  EXPECT_EQ(reported.tally[Counter::kSkippedSentryItem], 2);
}

TEST(Sentry, NamesWhatItCannotRead) {
  for (const auto& [envelope, cause] : {std::pair{"", "the header"},
                                        {"{}\n[]\n", "an item's header"},
                                        {"{}\n{\"type\":\"event\"}\n{", "the event"},
                                        {"{}\n{\"length\":9}\n{}", "length"}}) {
    Reported reported;
    EXPECT_THAT([&] { decode_sentry_envelope(envelope, {reported, reported, reported.tally, 1}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  }
}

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
