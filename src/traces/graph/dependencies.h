#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "store/reader.h"

namespace spanfold::traces {

struct Dependency {
  std::string caller;
  std::string callee;
  uint64_t calls = 0;
};

// Counts the spans whose parent belongs to another service, where both start in the window. Sorted by the two names.
std::vector<Dependency> count_dependencies(store::Reader& reader, Window window);

}  // namespace spanfold::traces
