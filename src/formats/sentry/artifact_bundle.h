#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace spanfold::formats {

struct BundledMap {
  std::string_view script;    // The address or the name of the script that it maps.
  std::string_view debug_id;  // May be empty.
  std::string_view content;
};

// Hands over the source maps in an archive that sentry-cli has made. Throws kInvalid for one that can't be read, and
// kTooLarge for a file past `largest_file`.
void read_artifact_bundle(std::string_view archive, uint64_t largest_file,
                          const std::function<void(const BundledMap&)>& visit);

}  // namespace spanfold::formats
