#include "errors/grouping/words.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <optional>

#include "base/text.h"

namespace spanfold::errors {
namespace {

struct Quotes {
  std::string_view open;
  std::string_view close;
};

// Brackets count as quotes after `=`, as in PostgreSQL's `Key (name)=(Ada Lovelace)`.
constexpr std::array<Quotes, 11> kQuotes{{{"\"", "\""},
                                          {"'", "'"},
                                          {"`", "`"},
                                          {"`", "'"},
                                          {"“", "”"},
                                          {"‘", "’"},
                                          {"«", "»"},
                                          {"„", "“"},
                                          {"「", "」"},
                                          {"=(", ")"},
                                          {"=[", "]"}}};

enum class Class {
  kSeparator,
  kLetter,    // Of a script that puts spaces between words; digits too.
  kJoiner,    // Part of a word when it touches one.
  kIdeograph  // Of a script without spaces, where a value stands right in the middle of the wording.
};

size_t width_of(char lead) { return std::max(1, std::countl_one(static_cast<unsigned char>(lead))); }

// Of the first character; a separator at the end of the text.
Class class_of(std::string_view text) {
  if (text.empty()) return Class::kSeparator;
  const char c = text[0];
  if (is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z')) return Class::kLetter;
  if (std::string_view("_.-/\\@+%~#$*&?").contains(c)) return Class::kJoiner;
  // By their first bytes: Latin-1 signs, general punctuation and symbols, CJK and full-width punctuation.
  for (const std::string_view sign : {"\xc2", "\xe2", "\xe3\x80", "\xef\xbc"}) {
    if (text.starts_with(sign)) return Class::kSeparator;
  }
  if (width_of(c) == 1) return Class::kSeparator;
  return width_of(c) == 2 || c == '\xe1' ? Class::kLetter : Class::kIdeograph;
}

class Splitter {
 public:
  explicit Splitter(std::string_view message) : message_(message) {}

  std::vector<Word> split() && {
    while (at_ < message_.size()) {
      if (!take_quoted() && !take_comparison() && !take_word()) at_ += width_of(message_[at_]);
    }
    return std::move(words_);
  }

 private:
  std::string_view from(size_t place) const { return message_.substr(std::min(place, message_.size())); }
  bool letter_at(size_t place) const { return class_of(from(place)) == Class::kLetter; }

  void add(size_t begin, size_t end, bool quoted = false) {
    words_.push_back({message_.substr(gap_, begin - gap_), message_.substr(begin, end - begin), quoted});
    gap_ = at_ = end;
  }

  // A mark that is escaped, or is an apostrophe inside a word, closes nothing.
  std::optional<size_t> find_close(std::string_view close, size_t begin) const {
    for (size_t place = begin; place < message_.size(); ++place) {
      if (from(place).starts_with(close) && !letter_at(place + close.size())) return place;
      if (message_[place] == '\\' && from(place + 1).starts_with(close)) ++place;
    }
    return std::nullopt;
  }

  bool take_quoted() {
    for (size_t kind = 0; kind < kQuotes.size(); ++kind) {
      const auto& [open, close] = kQuotes[kind];
      if (never_closed_[kind] || !from(at_).starts_with(open)) continue;
      if (open == "'" && at_ > 0 && letter_at(at_ - 1)) return false;
      if (const auto end = find_close(close, at_ + open.size())) {
        add(at_ + open.size(), *end, /*quoted=*/true);
        gap_ = at_ += close.size();
        return true;
      }
      never_closed_[kind] = true;
    }
    return false;
  }

  bool take_comparison() {
    for (const std::string_view sign : {" < ", " > ", " <= ", " >= ", " == ", " != "}) {
      if (from(at_).starts_with(sign)) {
        add(at_ + 1, at_ + sign.size() - 1);
        return true;
      }
    }
    return false;
  }

  bool take_word() {
    const Class first = class_of(from(at_));
    if (first == Class::kSeparator) return false;
    size_t end = at_;
    bool has_letter = false;
    for (Class next = first; next != Class::kSeparator && (next == Class::kIdeograph) == (first == Class::kIdeograph);
         next = class_of(from(end))) {
      has_letter |= next != Class::kJoiner;
      end = std::min(end + width_of(message_[end]), message_.size());
    }

    const bool is_url = from(end).starts_with("://");
    const bool is_path = (has_letter && message_[at_] == '/') || (end == at_ + 1 && from(end).starts_with(":\\"));
    if (is_url || is_path) {
      add(at_, std::min(message_.find_first_of(" \t\r\n\"'<>", end), message_.size()));
    } else if (has_letter || message_.substr(at_, end - at_) == "/") {
      add(at_, message_.find_last_not_of(".?", end - 1) + 1);
    } else {
      at_ = end;
    }
    return true;
  }

  std::string_view message_;
  size_t at_ = 0;
  size_t gap_ = 0;                            // Where the previous word ended.
  std::bitset<kQuotes.size()> never_closed_;  // Spares a second search to the end, which keeps the time linear.
  std::vector<Word> words_;
};

}  // namespace

std::vector<Word> split_words(std::string_view message) { return Splitter(message).split(); }

}  // namespace spanfold::errors
