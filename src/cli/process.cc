#include "cli/process.h"

#include <algorithm>
#include <csignal>
#include <string_view>
#include <utility>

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

void hide_secrets(std::span<char* const> arguments) {
  bool is_token = false;
  for (char* argument : arguments) {
    const std::string_view text = argument;
    const auto hide = [&](size_t from, size_t to) { std::fill(argument + from, argument + to, '*'); };
    const std::string_view name = text.substr(0, text.find('='));
    const bool names_token =
        name.starts_with("--") && (name.ends_with("-token") || name.ends_with("-secret") || name == "--receiver");
    if (std::exchange(is_token, names_token && name == text)) hide(0, text.size());
    if (names_token && name != text) hide(name.size() + 1, text.size());
    // In a URL, and in PostgreSQL's key=value pairs.
    const size_t scheme_end = text.find("://");
    if (const size_t at = text.rfind('@'); at != std::string_view::npos && scheme_end < at) hide(scheme_end + 3, at);
    if (const size_t pair = text.find("password="); pair != std::string_view::npos) hide(pair, text.size());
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
