#include "formats/compression.h"

#include <algorithm>
#include <array>
#include <new>
#include <span>

#define ZLIB_CONST
#include <climits>

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::formats {
namespace {

// What one call into a library did.
struct Step {
  size_t read = 0;
  size_t written = 0;
  bool whole = false;            // The input may end here.
  const char* damage = nullptr;  // The library's words for what is wrong.
};

class Zlib {
 public:
  static constexpr std::string_view kName = "gzip or deflate";

  Zlib() {
    constexpr int kEitherHeader = 32;
    if (inflateInit2(&stream_, MAX_WBITS + kEitherHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Zlib() { inflateEnd(&stream_); }
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;

  Step run(std::string_view in, std::span<char> out) {
    const size_t offered = std::min<size_t>(in.size(), UINT_MAX);
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(offered);
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int result = inflate(&stream_, Z_NO_FLUSH);
    Step step{offered - stream_.avail_in, out.size() - stream_.avail_out, result == Z_STREAM_END};
    if (step.whole) {
      inflateReset(&stream_);  // Another member may follow.
    } else if (result != Z_OK && result != Z_BUF_ERROR) {
      step.damage = stream_.msg != nullptr ? stream_.msg : zError(result);
    }
    return step;
  }

 private:
  z_stream stream_{};
};

class Zstd {
 public:
  static constexpr std::string_view kName = "zstd";

  Step run(std::string_view in, std::span<char> out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    return {from.pos, to.pos, result == 0, ZSTD_isError(result) != 0 ? ZSTD_getErrorName(result) : nullptr};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Brotli {
 public:
  static constexpr std::string_view kName = "brotli";

  Step run(std::string_view in, std::span<char> out) {
    if (BrotliDecoderIsFinished(state_.get()) != 0) return {.damage = "bytes follow its end"};
    size_t unread = in.size();
    size_t room = out.size();
    const auto* from = reinterpret_cast<const uint8_t*>(in.data());
    auto* to = reinterpret_cast<uint8_t*>(out.data());
    const auto result = BrotliDecoderDecompressStream(state_.get(), &unread, &from, &room, &to, nullptr);
    Step step{in.size() - unread, out.size() - room, result == BROTLI_DECODER_RESULT_SUCCESS};
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      step.damage = BrotliDecoderErrorString(BrotliDecoderGetErrorCode(state_.get()));
    }
    return step;
  }

 private:
  std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> state_{
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance};
};

template <typename Codec>
class Decompressor final : public ByteStream {
 public:
  explicit Decompressor(ByteStream& input) : input_(input) {}

  std::string_view next() override {
    while (last_.damage == nullptr) {
      if (unread_.empty()) unread_ = input_.next();
      const bool ended = unread_.empty();
      if (ended && last_.whole) return {};
      last_ = codec_.run(unread_, buffer_);
      unread_.remove_prefix(last_.read);
      if (last_.written > 0) return {buffer_.data(), last_.written};
      if (ended && !last_.whole) fail(Fault::kInvalid, "the {} data is cut off", Codec::kName);
    }
    fail(Fault::kInvalid, "not valid {} data: {}", Codec::kName, last_.damage);
  }

 private:
  ByteStream& input_;
  Codec codec_;
  std::string_view unread_;
  Step last_{.whole = true};
  std::array<char, 128 * kKiB> buffer_;
};

class Unchanged final : public ByteStream {
 public:
  explicit Unchanged(ByteStream& input) : input_(input) {}

  std::string_view next() override { return input_.next(); }

 private:
  ByteStream& input_;
};

}  // namespace

Compression compression_named(std::string_view content_encoding) {
  const std::string name = to_lower(trim(content_encoding));
  if (name.empty() || name == "identity") return Compression::kNone;
  if (name == "gzip" || name == "x-gzip") return Compression::kGzip;
  if (name == "deflate" || name == "zlib") return Compression::kDeflate;
  if (name == "zstd") return Compression::kZstd;
  if (name == "br") return Compression::kBrotli;
  fail(Fault::kUnsupported, "Content-Encoding {} isn't read: use gzip, zstd, deflate, br or none", excerpt(name));
}

Compression compression_of(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return Compression::kGzip;
  return start.starts_with("\x28\xb5\x2f\xfd") ? Compression::kZstd : Compression::kNone;
}

std::unique_ptr<ByteStream> decompressing(ByteStream& input, Compression compression) {
  switch (compression) {
    case Compression::kGzip:
    case Compression::kDeflate: return std::make_unique<Decompressor<Zlib>>(input);
    case Compression::kZstd: return std::make_unique<Decompressor<Zstd>>(input);
    case Compression::kBrotli: return std::make_unique<Decompressor<Brotli>>(input);
    case Compression::kNone: break;
  }
  return std::make_unique<Unchanged>(input);
}

std::string decompress(std::string_view bytes, Compression compression, size_t limit) {
  MemoryStream input(bytes);
  const auto output = decompressing(input, compression);
  std::string result;
  for (std::string_view piece = output->next(); !piece.empty(); piece = output->next()) {
    if (result.size() + piece.size() > limit) {
      fail(Fault::kTooLarge, "the body is over {} after decompression: send smaller batches", format_size(limit));
    }
    result += piece;
  }
  return result;
}

}  // namespace spanfold::formats
