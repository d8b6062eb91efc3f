#include "activity/reports/directory.h"

#include <algorithm>

#include <fmt/format.h>

#include "activity/layout/tables.h"
#include "base/text.h"

namespace spanfold::activity {

Directory::Directory(store::Reader& reader) {
  const auto current = [&](std::string_view table) {
    return reader.from_latest(table_named(table).stored(), sql("NOT deleted"));
  };
  reader.select(
      sql(R"(
      SELECT if(type = 'Group' OR (type = '' AND owner_id = 0), 'group', 'person') AS kind, id, parent_id, name, path, visibility_level
      FROM {} WHERE type != 'Project'
      UNION ALL
      SELECT 'project', id, namespace_id, name, path, visibility_level FROM {})",
          sql("(SELECT * FROM {})", current("namespaces")), current("projects")),
      [&](std::string_view kind, int64_t id, int64_t parent, std::string name, std::string path, int16_t visibility) {
        Nodes& nodes = kind == "project" ? projects_ : kind == "group" ? groups_ : personal_;
        nodes[id] = {parent, std::move(name), std::move(path), visibility};
      });
}

std::vector<int64_t> Directory::ancestors(const Node& node) const {
  constexpr size_t kDeepest = 200;  // GitLab allows 20.
  std::vector<int64_t> chain;
  for (auto group = groups_.find(node.parent); group != groups_.end(); group = groups_.find(group->second.parent)) {
    // Halfway through a move, the tree may hold a cycle.
    if (chain.size() == kDeepest || std::ranges::count(chain, group->first) > 0) break;
    chain.push_back(group->first);
  }
  return chain;
}

std::string Directory::full_path(const Node& node) const {
  std::string path = node.path;
  if (const auto person = personal_.find(node.parent); person != personal_.end())
    return fmt::format(
        "{}/{}", person->second.path.empty() ? fmt::format("erased-{}", person->first) : person->second.path, path);
  for (const int64_t group : ancestors(node)) path.insert(0, groups_.at(group).path + '/');
  return path;
}

std::string Directory::project_path(int64_t project) const {
  const auto found = projects_.find(project);
  return found == projects_.end() ? "" : full_path(found->second);
}

std::optional<int64_t> Directory::find(const Nodes& nodes, std::string_view reference) const {
  if (const auto id = parse_number<int64_t>(reference); id && nodes.contains(*id)) return id;
  const std::string wanted = to_lower(reference);
  for (const auto& [id, node] : nodes) {
    if (wanted.ends_with(to_lower(node.path)) && equals_any_case(full_path(node), wanted)) return id;
  }
  return std::nullopt;
}

}  // namespace spanfold::activity
