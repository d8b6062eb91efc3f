#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace spanfold::cli {

// A progress bar on standard error, when that is a terminal. It erases itself at the end. Not thread-safe.
class Progress {
 public:
  // With a `total` of 0, which means unknown, only the label and the note are shown.
  Progress(std::string_view label, uint64_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Cheap to call often.
  void update(uint64_t done, std::string_view note = {});

 private:
  std::string label_;
  uint64_t total_;
  bool visible_;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace spanfold::cli
