#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arena.h"
#include "model/log_record.h"
#include "model/span.h"

namespace spanfold {

// The numbers are stored.
enum class ErrorSource : int8_t { kSpanEvent, kSpanStatus, kLog, kSentry };

inline constexpr std::array<std::string_view, 4> kSourceNames{"span_event", "span_status", "log", "sentry"};

constexpr std::string_view name_of(ErrorSource source) { return kSourceNames[std::to_underlying(source)]; }

// Ends a line of a stack whose sender said that the frame is not the application's.
inline constexpr std::string_view kLibraryMark = " [library]";

// Begins the place of a native frame that has only its binary.
inline constexpr std::string_view kBinaryMark = "in ";
// Begins the heading of an exception that another holds.
inline constexpr std::string_view kHeldMark = "Holds: ";

// The attributes that name a user, by preference.
inline constexpr auto kUserKeys = std::to_array<std::string_view>({"user.id", "enduser.id"});

// One occurrence of an error. Like a span, it owns nothing. Its user, URL and browser are among its attributes, and
// its service and version among its origin's, under OpenTelemetry's names.
struct ErrorEvent {
  ErrorSource source = ErrorSource::kLog;
  Timestamp time;
  std::string_view type;
  std::string_view message;
  std::string_view pattern;  // The message's template, if it came with one.
  std::string_view stack;
  std::string_view fingerprint;  // The sender's own; empty to have one computed.
  std::string_view sender_id;    // Names this occurrence, where the sender gives it a name.
  uint32_t occurrence = 0;       // Of a log: see LogRecord.
  bool message_is_span_name = false;
  bool is_mapped = false;  // Source maps have been applied to the stack.
  TraceId trace_id;
  SpanId span_id;
  Attributes attributes;
  Attributes debug_ids;  // By the address of a script: what names its source map.
};

// Takes the errors that don't come inside spans.
class ErrorSink {
 public:
  virtual ~ErrorSink() = default;

  // The views are valid during the call.
  virtual void add(const ErrorEvent& event, const Origin& origin) = 0;
};

// Whether it is OpenTelemetry's event `exception`, or OpenTracing's log `error`.
bool reports_exception(const SpanEvent& event);

// One for each such event of the span; without any, one if its status is error.
std::vector<ErrorEvent> errors_of(const Span& span, Arena& arena);

// Nothing unless the record is of severity ERROR and up, or has `exception.*` attributes and no severity.
std::optional<ErrorEvent> error_of(const LogRecord& record, Arena& arena);

}  // namespace spanfold
