// A disk that can lose power and run out of room, for tests: link this library, or name it in LD_PRELOAD.
//
// It stamps each file that reaches the disk with the epoch as its time of modification. A stamp follows the file
// through renames and hard links, and the next write wipes it. A power cut is then: empty every file without one.
// While the file named by TEST_DISK_FULL exists, every disk has 32 MiB free.

#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;

constexpr std::array<timespec, 2> kStamp{};

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int stamp_file(int descriptor, int result) {
  struct stat status{};
  if (result == 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) futimens(descriptor, kStamp.data());
  return result;
}

// Follows open folders, not paths, since the engine renames a part's folder while this runs.
void stamp_tree(int folder) {
  std::error_code gone;
  const fs::path path = "/proc/self/fd/" + std::to_string(folder);
  for (fs::directory_iterator entry(path, gone); entry != fs::directory_iterator(); entry.increment(gone)) {
    const int child = openat(folder, entry->path().filename().c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (child < 0) continue;
    stamp_file(child, 0);
    stamp_tree(child);
    close(child);
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

int fsync(int descriptor) { return stamp_file(descriptor, real<int(int)>("fsync")(descriptor)); }

int fdatasync(int descriptor) { return stamp_file(descriptor, real<int(int)>("fdatasync")(descriptor)); }

// Only what is under the folder counts, so that tests on one disk don't sync each other's stores.
int syncfs(int folder) noexcept {
  stamp_tree(folder);
  return 0;
}

int statvfs(const char* path, struct statvfs* disk) noexcept {
  const int result = real<int(const char*, struct statvfs*)>("statvfs")(path, disk);
  const char* flag = std::getenv("TEST_DISK_FULL");
  if (result == 0 && flag != nullptr && access(flag, F_OK) == 0) {
    disk->f_bavail = disk->f_bfree = (32 << 20) / disk->f_frsize;
  }
  return result;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
