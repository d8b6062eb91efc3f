#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/reader.h"

namespace spanfold::activity {

// A group or a project.
struct Node {
  int64_t parent = 0;  // A group.
  std::string name;
  std::string path;  // Its own segment.
  int16_t visibility = 0;
};
using Nodes = std::map<int64_t, Node>;

// The tree of groups and projects as it is now. No stored row holds a path, so a move needs no repair.
class Directory {
 public:
  explicit Directory(store::Reader& reader);

  const Nodes& groups() const { return groups_; }
  const Nodes& projects() const { return projects_; }

  // The groups above a node, the nearest first.
  std::vector<int64_t> ancestors(const Node& node) const;
  std::string full_path(const Node& node) const;
  // Empty for a project that isn't in the store.
  std::string project_path(int64_t project) const;

  // Looks in `nodes` for an id, or else for a full path in any case.
  std::optional<int64_t> find(const Nodes& nodes, std::string_view reference) const;

 private:
  Nodes groups_;
  Nodes personal_;  // People's own namespaces, which only begin paths.
  Nodes projects_;
};

}  // namespace spanfold::activity
