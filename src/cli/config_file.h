#pragma once

#include <map>
#include <string>
#include <vector>

namespace spanfold::cli {

// Reads a YAML mapping of flags to a value or a list of values. `max_disk` comes out as `max-disk`. Throws WrongCall.
std::map<std::string, std::vector<std::string>> read_settings(const std::string& path);

}  // namespace spanfold::cli
