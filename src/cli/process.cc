#include "cli/process.h"

#include <algorithm>
#include <csignal>
#include <string_view>

#include <malloc.h>
#include <sys/resource.h>

#include "base/size.h"

namespace spanfold::cli {
namespace {

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

void hide_passwords(std::span<char* const> arguments) {
  for (char* argument : arguments) {
    const std::string_view text = argument;
    const size_t scheme_end = text.find("://");
    const size_t at = text.rfind('@');
    if (at != std::string_view::npos && scheme_end < at) std::fill(argument + scheme_end + 3, argument + at, '*');
  }
}

void prepare_to_serve() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  // Left to itself, malloc keeps the room of the largest bodies and replies, once for each thread that handled one.
  mallopt(M_MMAP_THRESHOLD, 2 * kMiB);
  mallopt(M_TRIM_THRESHOLD, 4 * kMiB);

  // With the usual 1,024 descriptors, connections could leave none for the store.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

void wait_for_stop_signal() {
  const sigset_t signals = stop_signals();
  int received = 0;
  sigwait(&signals, &received);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace spanfold::cli
