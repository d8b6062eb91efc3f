#include "errors/grouping/stored_hash.h"

#include <algorithm>
#include <array>
#include <string>

#include <murmurhash.h>

namespace spanfold::errors {

uint64_t stored_hash(std::string_view bytes, uint32_t seed) {
  std::array<uint64_t, 2> halves{};
  lmmh_x64_128(bytes.data(), static_cast<unsigned>(bytes.size()), seed, halves.data());
  return std::max<uint64_t>(halves[0], 1);
}

uint64_t stored_hash_of(std::initializer_list<std::string_view> texts) {
  std::string bytes;
  for (const std::string_view text : texts) bytes.append(std::to_string(text.size())).append(":").append(text);
  return stored_hash(bytes);
}

}  // namespace spanfold::errors
