#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/counters.h"
#include "model/span.h"

namespace spanfold::formats {

inline constexpr int kDeepestValue = 64;
inline constexpr size_t kLongestList = 100'000;  // Of one item's attributes, events or links.

// Clamped to the times that Spanfold deals in.
Timestamp time_from_nanos(uint64_t nanos);
Timestamp time_from_micros(uint64_t micros);

// Collects one list of attributes at a time, in memory that it reuses.
class AttributeList {
 public:
  // `past_limit` is set when the list would grow past kLongestList.
  explicit AttributeList(bool& past_limit) : past_limit_(past_limit) {}

  void add(const Attribute& attribute);
  // Moves the list into `arena`. The last value of a repeated key wins.
  Attributes take(Arena& arena, Tally& tally);
  void clear() { items_.clear(); }

 private:
  bool& past_limit_;
  std::vector<Attribute> items_;
};

// What decoding needs for one item at a time: a span, a log record, a resource. Its views last until `reset`.
struct Decoding {
  explicit Decoding(Tally& counts) : tally(counts) {}

  void reset() {
    arena.reset();
    attributes.clear();
    inner_attributes.clear();
    malformed = past_limit = false;
  }
  // An item has the faults of its resource and its scope.
  void inherit_faults(const Decoding& outer) {
    malformed |= outer.malformed;
    past_limit |= outer.past_limit;
  }
  // Whether a value may have an array or a map at this depth. If not, the item is past its limits.
  bool allows_depth(int depth) {
    past_limit |= depth > kDeepestValue;
    return depth <= kDeepestValue;
  }

  // The bytes themselves if they are UTF-8, or else a repaired copy.
  std::string_view text(std::string_view bytes) { return is_ascii(bytes) ? bytes : checked_text(bytes); }
  Attributes take_attributes() { return attributes.take(arena, tally); }

  Tally& tally;
  Arena arena;
  bool malformed = false;   // Set by whichever reader meets a field of the wrong type.
  bool past_limit = false;  // Of depth or length. The excess is left out, so the item must be rejected.
  AttributeList attributes{past_limit};
  AttributeList inner_attributes{past_limit};  // For a list that is read whole while the item's own is still open.

 private:
  // Nearly all text is ASCII, and this check is most of the cost of decoding, so it reads eight bytes at a time.
  static bool is_ascii(std::string_view bytes) {
    uint64_t bits = 0;
    const auto word_at = [&](size_t offset) {
      uint64_t word = 0;
      std::memcpy(&word, bytes.data() + offset, sizeof word);
      return word;
    };
    if (bytes.size() < sizeof bits) {
      for (const char byte : bytes) bits |= static_cast<uint8_t>(byte);
    } else {
      for (size_t offset = 0; offset + sizeof bits < bytes.size(); offset += sizeof bits) bits |= word_at(offset);
      bits |= word_at(bytes.size() - sizeof bits);
    }
    return (bits & 0x8080808080808080) == 0;
  }

  std::string_view checked_text(std::string_view bytes);
};

// A span's ids as a decoder read them: nothing where one is malformed.
struct SentIds {
  std::optional<TraceId> trace = TraceId{};
  std::optional<SpanId> span = SpanId{};
  std::optional<SpanId> parent = SpanId{};
};

// A span in the making. Every format fills one in, so they all count faults alike.
class SpanDraft {
 public:
  Span span;
  SentIds ids;

  void reset();
  void add_event(const SpanEvent& event);
  // A link with a malformed id is counted and dropped.
  void add_link(const SentIds& target, SpanLink link, Tally& tally);
  // Hands the span on, or counts the reason why not.
  void deliver(Decoding& decoding, SpanSink& sink);

 private:
  std::vector<SpanEvent> events_;
  std::vector<SpanLink> links_;
  bool past_limit_ = false;
};

// OTLP's numbers. One that isn't known means the default.
constexpr SpanKind kind_from_otlp(int64_t number) {
  return number >= 1 && number <= 5 ? static_cast<SpanKind>(number - 1) : SpanKind::kInternal;
}
constexpr int otlp_number(SpanKind kind) { return std::to_underlying(kind) + 1; }
constexpr SpanStatus status_from_otlp(int64_t number) {
  return number == 1 || number == 2 ? static_cast<SpanStatus>(number) : SpanStatus::kUnset;
}

// By name in any case, with or without OTLP's prefix. One that isn't known means the default.
SpanKind kind_named(std::string_view name);
SpanStatus status_named(std::string_view name);

}  // namespace spanfold::formats
