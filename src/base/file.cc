#include "base/file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"

namespace spanfold {

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0600)) {
  check(descriptor_ >= 0, "open");
}

File::File() : path_("standard input"), descriptor_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) {
  check(descriptor_ >= 0, "open");
}

File::~File() { close(descriptor_); }

void File::check(bool succeeded, std::string_view verb) const {
  if (!succeeded) fail(Fault::kUnavailable, "can't {} {}: {}", verb, path_.native(), std::strerror(errno));
}

std::string read_file(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  std::string content;
  std::array<char, 16384> buffer;
  while (const ssize_t size = read(file.descriptor(), buffer.data(), buffer.size())) {
    file.check(size > 0, "read");
    content.append(buffer.data(), size);
  }
  return content;
}

void commit_file(const std::filesystem::path& draft, const std::filesystem::path& path) {
  const auto sync = [](const std::filesystem::path& which) {
    const File file(which, O_RDONLY);
    file.check(fsync(file.descriptor()) == 0, "write");
  };
  sync(draft);
  std::filesystem::rename(draft, path);
  sync(std::filesystem::absolute(path).parent_path());
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.native() + ".new";
  const File file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  while (!content.empty()) {
    const ssize_t size = write(file.descriptor(), content.data(), content.size());
    file.check(size > 0, "write");
    content.remove_prefix(size);
  }
  commit_file(draft, path);
}

}  // namespace spanfold
