#include "engine/embedded/disk_reserve.h"

#include <fcntl.h>

#include "base/file.h"

namespace spanfold::engine {
namespace {

constexpr uint64_t kBallastSize = 16 * kMiB;

}  // namespace

DiskReserve::DiskReserve(const std::filesystem::path& directory) : ballast_(directory / "ballast") { check_low(); }

bool DiskReserve::check_low() const {
  const uint64_t free = std::filesystem::space(ballast_.parent_path()).available;
  if (free < kBallastSize) {
    std::filesystem::remove(ballast_);
  } else if (free > 2 * kFloor && !std::filesystem::exists(ballast_)) {
    // A precaution only: the store works without it, as it must under a file size limit.
    const File file(ballast_, O_WRONLY | O_CREAT);
    if (posix_fallocate(file.descriptor(), 0, kBallastSize) != 0) std::filesystem::remove(ballast_);
  }
  return free < kFloor;
}

}  // namespace spanfold::engine
