#pragma once

#include <filesystem>

#include "base/file.h"

namespace spanfold::store {

// The folder of an embedded store, held by this process alone for as long as the object lives.
class DataDirectory {
 public:
  // Creates the folder if need be. One that another process holds, or that a newer Spanfold wrote, is refused
  // untouched.
  explicit DataDirectory(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path engine_path() const { return path_ / "engine"; }

 private:
  std::filesystem::path path_;
  File lock_;
};

}  // namespace spanfold::store
