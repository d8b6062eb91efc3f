#include "activity/files/csv.h"

#include <algorithm>

#include "base/error.h"

namespace spanfold::activity {

bool CsvReader::next() {
  constexpr size_t kMostFields = 20'000;  // A spreadsheet has 16,384 columns.
  if (rest_.empty()) return false;
  line_ = next_line_++;
  fields_.clear();
  unescaped_.clear();
  while (true) {
    if (fields_.size() == kMostFields) fail(Fault::kInvalid, "line {}: more than {} columns", line_, kMostFields);
    skip_spaces();
    fields_.push_back(rest_.starts_with('"') ? take_quoted() : take_plain());
    if (!rest_.starts_with(separator_)) break;
    rest_.remove_prefix(1);
  }
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  return true;
}

std::string_view CsvReader::take_plain() {
  const char* const start = rest_.data();
  while (!at_field_end()) rest_.remove_prefix(1);
  std::string_view field(start, rest_.data());
  while (field.ends_with(' ') || field.ends_with('\t')) field.remove_suffix(1);
  return field;
}

std::string_view CsvReader::take_quoted() {
  size_t end = rest_.find('"', 1);
  while (end != std::string_view::npos && rest_.substr(end).starts_with("\"\"")) end = rest_.find('"', end + 2);
  if (end == std::string_view::npos) {
    fail(Fault::kInvalid, "line {}, column {}: the quote is never closed; is the file cut off?", line_,
         fields_.size() + 1);
  }
  const std::string_view field = rest_.substr(1, end - 1);
  next_line_ += static_cast<size_t>(std::ranges::count(field, '\n'));
  rest_.remove_prefix(end + 1);
  skip_spaces();
  if (!at_field_end()) {
    fail(Fault::kInvalid, "line {}, column {}: text follows the closing quote; write a quote inside a field as \"\"",
         line_, fields_.size() + 1);
  }
  if (!field.contains('"')) return field;

  std::string& unescaped = unescaped_.emplace_back();
  for (size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) unescaped += field[i];
  return unescaped;
}

void CsvReader::skip_spaces() {
  while (!at_field_end() && (rest_.front() == ' ' || rest_.front() == '\t')) rest_.remove_prefix(1);
}

bool CsvReader::at_field_end() const {
  return rest_.empty() || rest_.front() == separator_ || rest_.front() == '\n' || rest_.front() == '\r';
}

}  // namespace spanfold::activity
