#include "cli/config_file.h"

#include <algorithm>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "base/file.h"
#include "cli/command.h"

namespace spanfold::cli {
namespace {

std::vector<std::string> setting_values(const YAML::Node& node) {
  if (node.IsNull()) return {};
  if (node.IsMap()) throw YAML::Exception(node.Mark(), "give a value or a list of values");
  return node.IsSequence() ? node.as<std::vector<std::string>>() : std::vector{node.Scalar()};
}

}  // namespace

std::map<std::string, std::vector<std::string>> read_settings(const std::string& path) {
  std::map<std::string, std::vector<std::string>> settings;
  try {
    const YAML::Node document = YAML::Load(read_file(path));
    if (!document.IsMap() && !document.IsNull()) {
      throw YAML::Exception(document.Mark(), "write each flag on its own line, as in `retention: 14d`");
    }
    for (const auto& entry : document) {
      auto key = entry.first.as<std::string>();
      std::ranges::replace(key, '_', '-');
      if (!settings.emplace(key, setting_values(entry.second)).second) {
        throw YAML::Exception(entry.first.Mark(), key + " is given twice");
      }
    }
  } catch (const YAML::Exception& error) {
    throw WrongCall(fmt::format("{}, line {}: {}", path, error.mark.line + 1, error.msg));
  }
  return settings;
}

}  // namespace spanfold::cli
