#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "base/ids.h"
#include "base/time.h"
#include "model/attribute.h"

namespace spanfold {

// The numbers are stored, and are those of the Parquet schema.
enum class SpanKind : int8_t { kInternal, kServer, kClient, kProducer, kConsumer };
enum class SpanStatus : int8_t { kUnset, kOk, kError };

inline constexpr std::array<std::string_view, 5> kKindNames{"internal", "server", "client", "producer", "consumer"};
inline constexpr std::array<std::string_view, 3> kStatusNames{"unset", "ok", "error"};

constexpr std::string_view name_of(SpanKind kind) { return kKindNames[std::to_underlying(kind)]; }
constexpr std::string_view name_of(SpanStatus status) { return kStatusNames[std::to_underlying(status)]; }

struct Scope {
  std::string_view name;
  std::string_view version;
  Attributes attributes;
};

// What emitted a run of spans or logs.
struct Origin {
  Attributes resource;
  Scope scope;
};

struct SpanEvent {
  Timestamp time;
  std::string_view name;
  Attributes attributes;
};

struct SpanLink {
  TraceId trace_id;
  SpanId span_id;
  std::string_view trace_state;
  uint32_t flags = 0;
  Attributes attributes;
};

// A span as it was sent. It owns nothing: its texts, all valid UTF-8, and its lists belong to whoever made it.
struct Span {
  TraceId trace_id;
  SpanId span_id;
  SpanId parent_span_id;  // Absent for a root.
  std::string_view name;
  SpanKind kind = SpanKind::kInternal;
  Timestamp start;
  Timestamp end;
  SpanStatus status = SpanStatus::kUnset;
  std::string_view status_message;
  std::string_view trace_state;
  uint32_t flags = 0;
  Attributes attributes;
  std::span<const SpanEvent> events;
  std::span<const SpanLink> links;
  bool is_timed_by_arrival = false;  // Its sender's clock was wrong, so a repeat has other times.

  Duration duration() const { return end - start; }
};

// Takes what a decoder, a generator or the store reads.
class SpanSink {
 public:
  virtual ~SpanSink() = default;

  // Applies to what is added from now on. Its views stay valid until the next call, or until the last `add`.
  virtual void set_origin(const Origin& origin) = 0;
  // The views are valid during the call.
  virtual void add(const Span& span) = 0;
};

}  // namespace spanfold
