// libFuzzer's entry points. FUZZ_TARGET names the target; without it, the names are printed.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/target.h"

namespace {

spanfold::fuzz::Target chosen;

}  // namespace

// Puts the target's seeds into corpus/NAME.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::vector targets = spanfold::fuzz::all_targets();
  const char* name = std::getenv("FUZZ_TARGET");
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name, &spanfold::fuzz::Target::name);
  if (found == targets.end()) {
    for (const auto& target : targets) fmt::print("{}\n", target.name);
    std::exit(name == nullptr ? 0 : 2);
  }
  chosen = *found;
  const std::filesystem::path corpus = std::filesystem::path("corpus") / chosen.name;
  std::filesystem::create_directories(corpus);
  for (size_t i = 0; i < chosen.seeds.size(); ++i) std::ofstream(corpus / fmt::format("seed-{}", i)) << chosen.seeds[i];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  chosen.try_reading({data, size});
  return 0;
}
