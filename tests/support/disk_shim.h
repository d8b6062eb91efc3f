#pragma once

#include <filesystem>
#include <vector>

#include <sys/stat.h>

namespace spanfold {

// The files under `folder` that a power cut would lose, in a program that is linked with disk_shim.cc.
inline std::vector<std::filesystem::path> unsynced_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    struct stat status{};
    if (entry.is_regular_file() && stat(entry.path().c_str(), &status) == 0 && status.st_mtime != 0) {
      files.push_back(entry.path());
    }
  }
  return files;
}

}  // namespace spanfold
