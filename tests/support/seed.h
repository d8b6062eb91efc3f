#pragma once

#include <cstdint>
#include <cstdlib>

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold {

inline uint64_t test_setting(const char* name, uint64_t fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_number<uint64_t>(text).value() : fallback;
}

// What every random test starts from. It is printed, so that a failure can be repeated.
inline uint64_t test_seed() {
  static const uint64_t seed = [] {
    const uint64_t chosen = test_setting("SPANFOLD_TEST_SEED", 1);
    fmt::print("SPANFOLD_TEST_SEED={}\n", chosen);
    return chosen;
  }();
  return seed;
}

}  // namespace spanfold
