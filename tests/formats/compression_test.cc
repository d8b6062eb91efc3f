#include "formats/compression.h"

#include "base/text.h"
#include "formats/collected.h"

namespace spanfold::formats {
namespace {

// The word `spans` as each encoding's usual compressor writes it.
const std::map<std::string, std::string> kPacked{
    {"gzip", *decode_base64("H4sIAAAAAAAAAysuSMwrBgAmCghoBQAAAA==")},
    {"deflate", *decode_base64("eJwrLkjMKwYABnYCJg==")},
    {"zstd", *decode_base64("KLUv/QRYKQAAc3BhbnOekn/9")},
    {"br", *decode_base64("CwKAc3BhbnMD")},
};

TEST(Compression, UndoesEveryEncodingAndRefusesWhatIsCutOffOrDamaged) {
  for (const auto& [name, bytes] : kPacked) {
    const Compression compression = compression_named(name);
    const std::string cut = bytes.substr(0, bytes.size() - 1);
    const std::string damaged = bytes + "and more";
    EXPECT_EQ(decompress(bytes, compression, kLargestBody), "spans");
    EXPECT_THAT([&] { decompress(cut, compression, kLargestBody); }, Fails(Fault::kInvalid, "cut off"));
    EXPECT_THAT([&] { decompress(damaged, compression, kLargestBody); }, Fails(Fault::kInvalid, "not valid"));
  }
  EXPECT_THAT([] { compression_named("lz4"); }, Fails(Fault::kUnsupported, "'lz4'"));
}

TEST(Compression, ReadsJoinedFiles) {
  for (const char* name : {"gzip", "zstd"}) {
    const std::string twice = kPacked.at(name) + kPacked.at(name);
    EXPECT_EQ(decompress(twice, compression_of(twice), kLargestBody), "spansspans");
  }
}

TEST(Compression, StopsAtItsLimit) {
  const std::string million = *decode_base64("Wz9Cj18iLB4LBPJzHgA=");
  EXPECT_EQ(decompress(million, Compression::kBrotli, 1'000'000), std::string(1'000'000, 'a'));
  EXPECT_THAT([&] { decompress(million, Compression::kBrotli, 999'999); }, Fails(Fault::kTooLarge, "decompression"));
}

}  // namespace
}  // namespace spanfold::formats
