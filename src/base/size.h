#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spanfold {

inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = 1024 * kKiB;
inline constexpr uint64_t kGiB = 1024 * kMiB;

// A number of bytes with an optional unit: `512MiB`, `1.5G` (binary), `20GB` (decimal).
std::optional<uint64_t> parse_size(std::string_view text);
std::string format_size(uint64_t bytes);

// The most that a request's body may hold, before or after decompression.
inline constexpr uint64_t kLargestBody = 64 * kMiB;

}  // namespace spanfold
