#include "cli/config_file.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/file.h"
#include "cli/command.h"
#include "formats/yaml.h"

namespace spanfold::cli {
namespace {

namespace yaml = formats::yaml;

std::vector<std::string> setting_values(const std::string& key, const YAML::Node& node) {
  if (node.IsNull()) return {};
  if (node.IsMap()) yaml::refuse(node, "give a value or a list of values");
  if (node.IsScalar()) return {node.Scalar()};
  std::vector<std::string> values;
  for (const YAML::Node& item : node) values.push_back(yaml::text_of(item, key));
  return values;
}

std::map<std::string, std::vector<std::string>> settings_in(const YAML::Node& document) {
  if (!document.IsMap() && !document.IsNull())
    yaml::refuse(document, "write each flag on its own line, as in `retention: 14d`");
  std::map<std::string, std::vector<std::string>> settings;
  for (const auto& entry : document) {
    std::string key = yaml::text_of(entry.first, "a flag's name");
    std::ranges::replace(key, '_', '-');
    if (!settings.emplace(key, setting_values(key, entry.second)).second)
      yaml::refuse(entry.first, "{} is given twice", key);
  }
  return settings;
}

}  // namespace

std::map<std::string, std::vector<std::string>> read_settings(const std::string& path) {
  const std::string text = read_file(path);
  try {
    return settings_in(yaml::load(text));
  } catch (const Error& error) {
    throw WrongCall(fmt::format("{}, {}", path, error.what()));
  }
}

}  // namespace spanfold::cli
