#pragma once

#include <cstdint>
#include <filesystem>

#include "base/size.h"

namespace spanfold::engine {

// Keeps the store away from a full disk, where even dropping old data fails for want of space.
class DiskReserve {
 public:
  // Below this much free space, writes are refused and merges held.
  static constexpr uint64_t kFloor = 128 * kMiB;

  explicit DiskReserve(const std::filesystem::path& directory);

  // Whether the disk is too full to write to. When it is all but full, gives up the ballast file so that clean-up
  // can run; takes it back once there is room.
  bool check_low() const;

 private:
  std::filesystem::path ballast_;
};

}  // namespace spanfold::engine
