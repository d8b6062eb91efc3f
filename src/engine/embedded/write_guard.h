#pragma once

#include <filesystem>

namespace spanfold::engine {

// The engine ignores a failed write(): on a full disk it acknowledges empty files, and merges good rows into nothing.
// From this call on, such a failure under `directory` ends the process at once, and the store reopens whole.
void exit_on_failed_writes(const std::filesystem::path& directory);

}  // namespace spanfold::engine
