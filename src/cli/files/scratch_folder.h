#pragma once

#include <filesystem>

#include <sys/types.h>

namespace spanfold::cli {

// A new private folder that is removed at the end, however the process ends: a child process waits to do it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Absolute.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  pid_t remover_ = -1;
  int pipe_ = -1;  // The remover acts when this pipe closes.
};

}  // namespace spanfold::cli
