#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spanfold {

__extension__ using Uint128 = unsigned __int128;

// An id as the number that its bytes spell, so ids order as their hex forms do. Zero means absent.
template <typename Number>
struct Id {
  Number value = 0;

  // Either case, with or without leading zeros. The empty string is the absent id.
  static std::optional<Id> from_hex(std::string_view hex);
  // Big-endian; a short id is padded on the left.
  static std::optional<Id> from_bytes(std::string_view bytes);

  std::string hex() const;
  std::string bytes() const;

  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id&) const = default;
};

using TraceId = Id<Uint128>;
using SpanId = Id<uint64_t>;

// A trace id as people paste it: in hex, or inside a W3C `traceparent`.
std::optional<TraceId> parse_trace_reference(std::string_view text);

}  // namespace spanfold
