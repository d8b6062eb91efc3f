#include "formats/json_repair.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold::formats {
namespace {

constexpr size_t kEscapeLength = 6;  // \uXXXX

// Within what the parser takes, and so far past kDeepestValue that whatever owns the rest is rejected.
constexpr size_t kDeepestJson = 512;

std::string_view take_front(std::string_view& text, size_t length) {
  const std::string_view front = text.substr(0, length);
  text.remove_prefix(front.size());
  return front;
}

// Whether the text starts with the escape of one of the 1,024 surrogates from `first` on.
bool starts_with_surrogate(std::string_view text, unsigned first) {
  if (text.size() < kEscapeLength || !text.starts_with("\\u")) return false;
  unsigned unit = 0;
  std::from_chars(text.data() + 2, text.data() + kEscapeLength, unit, 16);
  return (unit & ~0x3ffU) == first;
}

// `text` starts after the opening quote, and is left after the closing one.
void copy_string(std::string_view& text, std::string& out, Tally& tally) {
  constexpr unsigned kHigh = 0xd800;
  constexpr unsigned kLow = 0xdc00;
  while (!text.empty() && text.front() != '"') {
    if (text.front() != '\\') {
      const std::string_view run = take_front(text, text.find_first_of("\"\\"));
      const bool valid = is_utf8(run);
      if (!valid) tally.add(Counter::kRepairedText);
      out += valid ? std::string(run) : repair_utf8(run);
    } else if (starts_with_surrogate(text, kHigh) && starts_with_surrogate(text.substr(kEscapeLength), kLow)) {
      out += take_front(text, 2 * kEscapeLength);
    } else if (starts_with_surrogate(text, kHigh) || starts_with_surrogate(text, kLow)) {
      tally.add(Counter::kRepairedText);
      text.remove_prefix(kEscapeLength);
      out += "\uFFFD";
    } else {
      out += take_front(text, 2);
    }
  }
  out += take_front(text, 1);
}

void copy_word(std::string_view word, std::string& out) {
  const std::string_view magnitude = word.substr(word.starts_with('-') ? 1 : 0);
  if (magnitude == "NaN" || magnitude == "Infinity") {
    out += fmt::format("\"{}\"", word);
    return;
  }
  out += word;
  const bool is_integer = !magnitude.empty() && std::ranges::all_of(magnitude, is_digit);
  if (is_integer && !parse_number<int64_t>(word) && !parse_number<uint64_t>(word)) out += ".0";
}

}  // namespace

std::string repair_json(std::string_view text, Tally& tally) {
  std::string out;
  out.reserve(text.size());
  size_t depth = 0;
  size_t too_deep_from = 0;
  while (!text.empty()) {
    copy_word(take_front(text, text.find_first_of("\"{}[]:, \t\r\n")), out);
    const std::string_view mark = take_front(text, 1);
    if ((mark == "{" || mark == "[") && depth++ == kDeepestJson) too_deep_from = out.size();
    out += mark;
    if ((mark == "}" || mark == "]") && depth > 0) {
      if (--depth == kDeepestJson) out.replace(too_deep_from, out.size(), "null");
    }
    if (mark == "\"") copy_string(text, out, tally);
  }
  return out;
}

}  // namespace spanfold::formats
