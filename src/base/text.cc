#include "base/text.h"

#include <algorithm>
#include <iterator>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>
#include <openssl/evp.h>

namespace spanfold {
namespace {

namespace utf = boost::nowide::utf;

// Takes one character off the front of `text`; after a malformed one, up to where the next may begin.
std::optional<char32_t> take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point character = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const bool valid = character != utf::illegal && character != utf::incomplete;
  if (!valid && next - text.data() > 1 && !utf::utf_traits<char>::is_trail(next[-1])) --next;
  text.remove_prefix(next - text.data());
  return valid ? std::optional<char32_t>(character) : std::nullopt;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

bool equals_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

bool is_utf8(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return true;
  while (!text.empty()) {
    if (!take_character(text)) return false;
  }
  return true;
}

std::string repair_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    utf::utf_traits<char>::encode(take_character(text).value_or(U'\uFFFD'), std::back_inserter(result));
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(U'\uFFFD');
    const bool is_control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    const bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    if (c == '\n') {
      result += "\\n";
    } else if (is_control || reorders) {
      result += fmt::format("\\u{:04x}", static_cast<uint32_t>(c));
    } else {
      utf::utf_traits<char>::encode(c, std::back_inserter(result));
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 80;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string digits(text.substr(0, text.find_last_not_of('=') + 1));
  std::ranges::replace(digits, '-', '+');
  std::ranges::replace(digits, '_', '/');
  const size_t length = digits.size();
  // The library wants whole groups of four, and would pass over white space and padding.
  if (length % 4 == 1 || digits.find_first_of("= \t\r\n") != std::string::npos) return std::nullopt;
  digits.resize((length + 3) / 4 * 4, 'A');
  std::string bytes(digits.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), reinterpret_cast<unsigned char*>(digits.data()),
                      static_cast<int>(digits.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(length * 3 / 4);
  return bytes;
}

}  // namespace spanfold
