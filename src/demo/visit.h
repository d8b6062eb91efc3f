#pragma once

#include <string>
#include <string_view>

#include "base/arena.h"
#include "demo/random.h"

namespace spanfold::demo {

inline constexpr uint64_t kUsers = 200'000;

// Who asks for what, in one trace.
class Visit {
 public:
  explicit Visit(Random& random);

  // Fills in a Pattern (step.h). The result lives in the pattern or in the arena.
  std::string_view fill(std::string_view pattern, Random& random, Arena& arena) const;

 private:
  std::string user_;
  std::string session_;
  std::string address_;
  std::string_view browser_;
  uint64_t product_;
  std::string order_;
};

}  // namespace spanfold::demo
