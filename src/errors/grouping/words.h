#pragma once

#include <string_view>
#include <vector>

namespace spanfold::errors {

// A piece of a message: a run of letters and digits with the marks that join them (`a.b-c`, `10.0.0.1`), a whole URL
// or path, a comparison sign, or whatever stands between a pair of quotes.
struct Word {
  std::string_view gap;  // The spaces and punctuation since the previous word.
  std::string_view text;
  bool quoted = false;
};

// Takes time linear in the message's length.
std::vector<Word> split_words(std::string_view message);

}  // namespace spanfold::errors
