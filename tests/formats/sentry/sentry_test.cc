#include "formats/sentry/sentry.h"

#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/json.h"
#include "formats/reported.h"

namespace spanfold::formats {
namespace {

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

}  // namespace
}  // namespace spanfold::formats
