#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spanfold::cli {

// The lines that `git` prints for a checkout, or nothing if it fails. Throws if it can't be run.
std::optional<std::vector<std::string>> ask_git(const std::string& checkout, std::vector<std::string> arguments);

}  // namespace spanfold::cli
