#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yaml-cpp/yaml.h>

#include "base/error.h"

// Files of settings that people write. Every refusal is a kInvalid that names its line.
namespace spanfold::formats::yaml {

// Also throws kTooLarge. A file that isn't UTF-8 is refused, since a repaired name would match nothing.
YAML::Node load(std::string_view text);

// From 1.
inline int line_of(const YAML::Node& node) { return std::max(node.Mark().line, 0) + 1; }

class Refusal : public Error {
 public:
  Refusal(int line, std::string problem)
      : Error(Fault::kInvalid, fmt::format("line {}: {}", line, problem)), line_(line), problem_(std::move(problem)) {}

  int line() const { return line_; }
  const std::string& problem() const { return problem_; }

 private:
  int line_;
  std::string problem_;
};

template <typename... Args>
[[noreturn]] void refuse(const YAML::Node& node, fmt::format_string<Args...> problem, Args&&... args) {
  throw Refusal(line_of(node), fmt::format(problem, std::forward<Args>(args)...));
}

std::string text_of(const YAML::Node& node, std::string_view name);

// A mapping with its `<<` keys merged in, which yaml-cpp leaves undone. A key without a value is absent.
class Mapping {
 public:
  struct Entry {
    std::string key;
    YAML::Node value;
    int line = 0;
  };

  // `name` is what messages call it.
  Mapping(const YAML::Node& node, std::string_view name) : node_(node), name_(name) { merge(node); }

  const YAML::Node& node() const { return node_; }
  const std::vector<Entry>& entries() const { return entries_; }
  // Those whose key it has already, and which don't count.
  const std::vector<Entry>& repeats() const { return repeats_; }

  const YAML::Node* find(std::string_view key) const;
  const YAML::Node& get(std::string_view key) const;
  std::string text(std::string_view key, std::string_view fallback = "") const;
  // Without a fallback, the key is required.
  std::string choice(std::string_view key, std::initializer_list<std::string_view> choices,
                     std::string_view fallback = "") const;
  // Without repeats. A single value is a list of one.
  std::vector<std::string> list(std::string_view key) const;

 private:
  void merge(const YAML::Node& source);

  YAML::Node node_;
  std::string name_;
  std::vector<Entry> entries_;
  std::vector<Entry> repeats_;
  size_t merges_ = 0;
};

}  // namespace spanfold::formats::yaml
