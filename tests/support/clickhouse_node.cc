// The engine's library as ClickHouse's command line. Told to listen, it is a real server: see cluster.js.

#include <cerrno>
#include <csignal>
#include <cstdio>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/socket.h>

// Nodes reset idle connections to each other now and then. A server logs that, but the command line aborts. So this
// takes the place of the C library's function, and shows a reset as a close.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" ssize_t recv(int socket, void* data, size_t size, int flags) {
  const ssize_t received = recvfrom(socket, data, size, flags, nullptr, nullptr);
  return received < 0 && errno == ECONNRESET ? 0 : received;
}

int main(int argc, char** argv) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // However its starter ends, no node is left behind.
  void* library = dlopen("libchdb.so", RTLD_NOW);
  if (library == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const auto run = reinterpret_cast<void* (*)(int, char**)>(dlsym(library, "chdb_query_cmdline"));
  const auto error_of = reinterpret_cast<const char* (*)(void*)>(dlsym(library, "chdb_result_error"));
  const char* error = error_of(run(argc, argv));
  std::fprintf(stderr, "%s\n", error != nullptr ? error : "the node ended");
  return 1;
}
