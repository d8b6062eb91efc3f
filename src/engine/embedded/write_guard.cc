#include "engine/embedded/write_guard.h"

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <string_view>

#include <sys/syscall.h>
#include <unistd.h>

namespace spanfold::engine {
namespace {

// A plain array, because the engine's threads may still write while static objects are destroyed.
std::array<char, PATH_MAX> guarded_prefix{};

void exit_if_guarded(int descriptor, int error) {
  std::array<char, 32> link{};
  std::array<char, PATH_MAX> path{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
  if (guarded_prefix[0] == '\0' || readlink(link.data(), path.data(), path.size() - 1) < 0) return;
  if (!std::string_view(path.data()).starts_with(guarded_prefix.data())) return;
  dprintf(STDERR_FILENO,
          "spanfold: can't write %s: %s. Stopping, so that nothing acknowledged is lost. "
          "Free some space or repair the disk, then start again.\n",
          path.data(), std::strerror(error));
  _exit(1);
}

}  // namespace

void exit_on_failed_writes(const std::filesystem::path& directory) {
  std::snprintf(guarded_prefix.data(), guarded_prefix.size(), "%s/", std::filesystem::canonical(directory).c_str());
  std::signal(SIGXFSZ, SIG_IGN);  // So that a file size limit is a failed write too, with a message.
}

}  // namespace spanfold::engine

// Takes the place of the C library's function for the whole process.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" ssize_t write(int descriptor, const void* data, size_t size) {
  const ssize_t written = syscall(SYS_write, descriptor, data, size);
  if (const int error = errno; written < 0 && (error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO)) {
    spanfold::engine::exit_if_guarded(descriptor, error);
    errno = error;
  }
  return written;
}
