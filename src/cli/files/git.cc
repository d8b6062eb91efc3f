#include "cli/files/git.h"

#include <array>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::cli {

std::optional<std::vector<std::string>> ask_git(const std::string& checkout, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "-C", checkout});
  std::vector<char*> words(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(Fault::kUnavailable, "no pipe can be opened to git");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const bool has_started = posix_spawnp(&child, "git", &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;) output.append(piece.data(), size);
  close(ends[0]);
  if (!has_started) fail(Fault::kNotFound, "git can't be run: install it, or give --sha");
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  const std::vector<std::string_view> lines = split(output, '\n');
  return std::vector<std::string>(lines.begin(), lines.end() - 1);
}

}  // namespace spanfold::cli
