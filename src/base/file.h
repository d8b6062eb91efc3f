#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace spanfold {

// An open file or directory. A failure is an Error that names the path and the cause.
class File {
 public:
  // `flags` are those of open(2). A new file is for its owner alone.
  File(std::filesystem::path path, int flags);
  // Whatever it is: /dev/stdin can't be opened when it is a socket.
  static File standard_input() { return File(); }
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  int descriptor() const { return descriptor_; }

  // Throws with errno's cause unless `succeeded`.
  void check(bool succeeded, std::string_view verb) const;

 private:
  File();

  std::filesystem::path path_;
  int descriptor_;
};

std::string read_file(const std::filesystem::path& path);
// After a crash in either, the file at `path` is whole or as it was.
void commit_file(const std::filesystem::path& draft, const std::filesystem::path& path);
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace spanfold
