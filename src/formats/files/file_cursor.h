#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "formats/compression.h"

namespace spanfold::formats {

// The most of a file that is held at once: one part of it that can't be read in smaller pieces.
inline constexpr size_t kLargestPart = 1 * kGiB;

// A place in a stream, with as much of what follows as has been asked for.
class FileCursor {
 public:
  explicit FileCursor(ByteStream& input) : input_(input) {}

  // The next `length` bytes, or fewer at the end. They are valid until the next `peek`.
  // Damage in the stream looks like its end at first, so that everything before it can be read.
  std::string_view peek(size_t length);
  // Over bytes that have been peeked at.
  void advance(size_t length);
  // Throws whatever ended the stream early.
  void check_stream() const;

  uint64_t offset() const { return offset_; }
  uint64_t line() const { return line_; }

 private:
  ByteStream& input_;
  std::string buffer_;
  size_t start_ = 0;
  bool ended_ = false;
  std::exception_ptr damage_;
  uint64_t offset_ = 0;
  uint64_t line_ = 1;
};

// What remains after a cursor, as a stream again.
class RestOfFile final : public ByteStream {
 public:
  explicit RestOfFile(FileCursor& cursor) : cursor_(cursor) {}

  std::string_view next() override;

 private:
  FileCursor& cursor_;
};

}  // namespace spanfold::formats
