#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spanfold {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f'); }

// Case is ASCII's.
std::string to_lower(std::string_view text);
bool equals_any_case(std::string_view a, std::string_view b);

// Each takes it off `text`, and says whether it was there.
constexpr bool strip_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}
constexpr bool strip_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

std::string_view trim(std::string_view text);
// Keeps empty pieces, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// The whole text as a number, or nothing.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool is_utf8(std::string_view text);
// Replaces each run of bytes that can't begin or continue a character with U+FFFD.
std::string repair_utf8(std::string_view text);

// Text that is safe on one line of a terminal: control characters are spelled out as escapes.
std::string printable(std::string_view text);
// A user's text for an error message: quoted, printable, and cut if it is long.
std::string excerpt(std::string_view text);

std::string encode_base64(std::string_view bytes);
// Takes the standard and the URL-safe alphabet, with or without padding.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace spanfold
