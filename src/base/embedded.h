#pragma once

#include <span>
#include <string_view>

namespace spanfold {

// A file built into the program by `spanfold_embed` in CMake.
struct EmbeddedFile {
  std::string_view name;  // Relative to the embedded directory.
  std::string_view content;
};

// Sorted by name.
using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace spanfold
