#pragma once

#include <vector>

#include "base/json.h"
#include "formats/otlp/logs.h"
#include "formats/sentry/sentry.h"
#include "model/attribute_json.h"

namespace spanfold::formats {

// Keeps each error event as JSON.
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

}  // namespace spanfold::formats
