// Keeps the targets in working order between runs of scripts/fuzz.

#include <random>

#include <gtest/gtest.h>

#include "base/text.h"
#include "fuzz/target.h"
#include "support/seed.h"

namespace spanfold::fuzz {
namespace {

TEST(FuzzTargets, TakeTheirSeeds) {
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds) EXPECT_NO_THROW(target.read(seed)) << target.name;
  }
}

TEST(FuzzTargets, TakeOrRefuseDamagedSeeds) {
  std::mt19937_64 random(test_seed());
  for (const Target& target : all_targets()) {
    for (size_t round = 0; round < 500; ++round) {
      std::string input = target.seeds[round % target.seeds.size()];
      const std::string piece = input.substr(random() % input.size(), random() % 8);
      input.replace(random() % input.size(), random() % 8,
                    round % 3 == 0 ? std::string(1, static_cast<char>(random())) : piece);
      EXPECT_NO_THROW(target.try_reading(input)) << target.name << ": " << encode_base64(input);
    }
  }
}

}  // namespace
}  // namespace spanfold::fuzz
