#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace spanfold::engine {

struct NativeBlock {
  size_t size = 0;  // In bytes.
  uint64_t rows = 0;
};

// Where the first block of a stream in the Native format ends, which the format doesn't say. Nothing while it is
// incomplete. Throws kInvalid for a column type that the schema has no use for.
std::optional<NativeBlock> first_block(std::string_view bytes);

}  // namespace spanfold::engine
