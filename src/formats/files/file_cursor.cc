#include "formats/files/file_cursor.h"

#include <algorithm>

#include "base/error.h"

namespace spanfold::formats {

std::string_view FileCursor::peek(size_t length) {
  while (!ended_ && buffer_.size() - start_ < length) {
    if (start_ > buffer_.size() / 2) buffer_.erase(0, std::exchange(start_, 0));
    try {
      const std::string_view piece = input_.next();
      buffer_ += piece;
      ended_ = piece.empty();
    } catch (const Error&) {
      damage_ = std::current_exception();
      ended_ = true;
    }
  }
  return std::string_view(buffer_).substr(start_, length);
}

void FileCursor::advance(size_t length) {
  line_ += std::ranges::count(std::string_view(buffer_).substr(start_, length), '\n');
  start_ += length;
  offset_ += length;
}

void FileCursor::check_stream() const {
  if (damage_) std::rethrow_exception(damage_);
}

std::string_view RestOfFile::next() {
  const std::string_view piece = cursor_.peek(256 * kKiB);
  if (piece.empty()) cursor_.check_stream();
  cursor_.advance(piece.size());
  return piece;
}

}  // namespace spanfold::formats
