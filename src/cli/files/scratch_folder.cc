#include "cli/files/scratch_folder.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::cli {
namespace {

[[noreturn]] void remove_when_orphaned(int pipe, const std::filesystem::path& folder) {
  setsid();  // Out of reach of the terminal's signals.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  char nothing = 0;
  while (read(pipe, &nothing, 1) < 0 && errno == EINTR) {
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  _exit(0);
}

}  // namespace

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / ".spanfold-XXXXXX");
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0 || mkdtemp(name.data()) == nullptr) {
    fail(Fault::kInvalid, "can't write in {}: {}", excerpt(parent.native()), std::strerror(errno));
  }
  path_ = name;
  remover_ = fork();
  if (remover_ == 0) {
    close(pipe[1]);
    remove_when_orphaned(pipe[0], path_);
  }
  close(pipe[0]);
  pipe_ = pipe[1];
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  close(pipe_);
  if (remover_ > 0 && kill(remover_, SIGKILL) == 0) waitpid(remover_, nullptr, 0);
}

}  // namespace spanfold::cli
