#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace spanfold::errors {

// The first half of MurmurHash3 x64 128, but never 0. These values are stored, so they can't change.
uint64_t stored_hash(std::string_view bytes, uint32_t seed = 0);
// Of several texts, whose boundaries count.
uint64_t stored_hash_of(std::initializer_list<std::string_view> texts);

}  // namespace spanfold::errors
