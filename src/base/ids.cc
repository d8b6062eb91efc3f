#include "base/ids.h"

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold {

template <typename Number>
std::optional<Id<Number>> Id<Number>::from_hex(std::string_view hex) {
  if (hex.size() > 2 * sizeof(Number)) return std::nullopt;
  Id id;
  for (const char digit : hex) {
    if (!is_hex_digit(digit)) return std::nullopt;
    id.value = id.value << 4 | (is_digit(digit) ? digit - '0' : to_lower(digit) - 'a' + 10);
  }
  return id;
}

template <typename Number>
std::optional<Id<Number>> Id<Number>::from_bytes(std::string_view bytes) {
  if (bytes.size() > sizeof(Number)) return std::nullopt;
  Id id;
  for (const char byte : bytes) id.value = id.value << 8 | static_cast<uint8_t>(byte);
  return id;
}

template <typename Number>
std::string Id<Number>::hex() const {
  return fmt::format("{:0{}x}", value, 2 * sizeof(Number));
}

template <typename Number>
std::string Id<Number>::bytes() const {
  std::string result(sizeof(Number), '\0');
  for (size_t i = 0; i < sizeof(Number); ++i) result[sizeof(Number) - 1 - i] = static_cast<char>(value >> (8 * i));
  return result;
}

template struct Id<Uint128>;
template struct Id<uint64_t>;

std::optional<TraceId> parse_trace_reference(std::string_view text) {
  const auto fields = split(trim(text), '-');  // A traceparent is version-trace-parent-flags.
  const bool is_traceparent = fields.size() >= 4 && fields[0].size() == 2 && fields[1].size() == 32;
  const std::string_view hex = is_traceparent ? fields[1] : trim(text);
  return hex.empty() ? std::nullopt : TraceId::from_hex(hex);
}

}  // namespace spanfold
