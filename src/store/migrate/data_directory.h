#pragma once

#include <filesystem>

#include "base/file.h"

namespace spanfold::store {

// The folder of an embedded store, held by this process alone for as long as the object lives.
class DataDirectory {
 public:
  // Creates the folder if need be. One that another process holds, or that a newer Spanfold wrote, is refused
  // untouched. The store's files, and all that the process makes from now on, are for their owner alone.
  explicit DataDirectory(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path engine_path() const { return path_ / "engine"; }

  // These raise the file FORMAT, after which an older Spanfold refuses the folder. So call the first only once the
  // engine has opened it, and the second just before the schema changes.
  void claim_for_engine();
  void claim_for_schema();

 private:
  // The file's two lines, such as `format 3` and `engine 26.7.3.1`.
  struct Format {
    int schema = 0;
    std::string engine;
    bool operator==(const Format&) const = default;
  };

  static Format read_format(const std::filesystem::path& file);
  void write_format(const Format& format);

  std::filesystem::path path_;
  File lock_;
  Format format_;
};

}  // namespace spanfold::store
