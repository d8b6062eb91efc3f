#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace spanfold::activity {

// Splits CSV (RFC 4180) into records. Lines may end in LF, CRLF or CR, and spaces around a field aren't part of it.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // Moves to the next record, unless the text has ended. Throws kInvalid for a misplaced quote.
  bool next();

  // Valid until `next`.
  const std::vector<std::string_view>& fields() const { return fields_; }
  // The line that the record begins on, counted from 1.
  size_t line() const { return line_; }
  char separator() const { return separator_; }

 private:
  std::string_view take_plain();
  std::string_view take_quoted();
  void skip_spaces();
  bool at_field_end() const;

  std::string_view rest_;
  char separator_;
  size_t line_ = 0;
  size_t next_line_ = 1;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

}  // namespace spanfold::activity
