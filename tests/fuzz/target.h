#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace spanfold::fuzz {

// Feeds bytes to one reader of outside input. The reader may refuse them with an Error; any other exception is a bug.
struct Target {
  std::string_view name;
  void (*read)(std::string_view input);
  std::vector<std::string> seeds;  // Inputs that it takes.

  void try_reading(std::string_view input) const {
    try {
      read(input);
    } catch (const Error& error) {
      if (error.fault() == Fault::kInternal) throw;
    }
  }
};

std::vector<Target> span_targets();
std::vector<Target> error_targets();
std::vector<Target> request_targets();

inline std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto& part : {span_targets(), error_targets(), request_targets()})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

inline void require(bool holds, std::string_view invariant) {
  if (!holds) throw std::logic_error(fmt::format("broken invariant: {}", invariant));
}

}  // namespace spanfold::fuzz
