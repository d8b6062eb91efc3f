#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/size.h"

namespace spanfold::formats {

enum class Compression { kNone, kGzip, kDeflate, kZstd, kBrotli };

// From a `Content-Encoding` header, which may be empty. Throws kUnsupported.
Compression compression_named(std::string_view content_encoding);
// From the first bytes of a file. Only gzip and zstd announce themselves.
Compression compression_of(std::string_view start);

// Throws kInvalid for damaged input, and kTooLarge as soon as the result passes `limit`.
std::string decompress(std::string_view bytes, Compression compression, size_t limit);

// Bytes that come a piece at a time.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // The next piece, valid until the next call. It is empty only at the end.
  virtual std::string_view next() = 0;
};

class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : bytes_(bytes) {}

  std::string_view next() override { return std::exchange(bytes_, {}); }

 private:
  std::string_view bytes_;
};

// `input` must outlive the result, which gives all that it can before it throws kInvalid at any damage.
std::unique_ptr<ByteStream> decompressing(ByteStream& input, Compression compression);

}  // namespace spanfold::formats
