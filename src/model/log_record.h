#pragma once

#include <cstdint>
#include <string_view>

#include "model/span.h"

namespace spanfold {

// An OpenTelemetry log record.
struct LogRecord {
  Timestamp time;
  int32_t severity = 0;
  std::string_view severity_text;
  std::string_view event_name;
  Value body;
  TraceId trace_id;
  SpanId span_id;
  Attributes attributes;
  uint32_t occurrence = 0;  // How many records before it in its request are the same, or report the same error.
};

// Of all but its occurrence.
Uint128 hash_of(const LogRecord& record);

class LogSink {
 public:
  virtual ~LogSink() = default;

  // The views are valid during the call.
  virtual void add(const LogRecord& record, const Origin& origin) = 0;
};

}  // namespace spanfold
