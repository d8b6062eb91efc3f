#include "activity/reports/catalog.h"

#include <set>

#include "activity/layout/tables.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

std::map<std::string, uint64_t, std::less<>> count_rows(View& view) {
  std::vector<std::string> counts;
  for (const Table& table : tables()) {
    counts.push_back(table.is_events() ? "SELECT 'events', count() FROM @events(@event_in_scope)"
                                       : fmt::format("SELECT '{0}', count() FROM @{0}", table.name));
  }
  std::map<std::string, uint64_t, std::less<>> rows;
  view.select({.everything = true}, fmt::to_string(fmt::join(counts, " UNION ALL ")), {},
              [&](std::string table, uint64_t count) { rows[std::move(table)] = count; });
  return rows;
}

std::vector<Entry> search_nodes(const Directory& directory, const Nodes& nodes, const std::set<int64_t>* shown,
                                std::string_view text, size_t limit) {
  const std::string wanted = to_lower(text);
  std::set<std::pair<std::string, int64_t>> matches;
  for (const auto& [id, node] : nodes) {
    if (shown && !shown->contains(id)) continue;
    std::string path = directory.full_path(node);
    if (to_lower(path).contains(wanted) || to_lower(node.name).contains(wanted)) matches.emplace(std::move(path), id);
  }
  std::vector<Entry> items;
  for (const auto& [path, id] : matches) {
    if (items.size() == limit) break;
    items.push_back({id, path, nodes.at(id).name});
  }
  return items;
}

}  // namespace

std::vector<TableStatus> table_status(View& view) {
  State state = view.state();
  auto rows = view.is_operator() ? count_rows(view) : decltype(count_rows(view))();
  std::vector<TableStatus> items;
  for (const Table& table : tables()) {
    const std::string name(table.name);
    items.push_back({table.name, view.is_operator() ? std::optional(rows[name]) : std::nullopt, state.tables[name]});
  }
  return items;
}

Places search_directory(View& view, std::string_view text, size_t limit) {
  const Directory& directory = view.directory();
  const Scope scope = view.resolve({});
  const std::set<int64_t> projects(scope.projects.begin(), scope.projects.end());
  std::set<int64_t> groups(scope.groups.begin(), scope.groups.end());
  for (const int64_t project : projects) {
    for (const int64_t group : directory.ancestors(directory.projects().at(project))) groups.insert(group);
  }
  return {search_nodes(directory, directory.groups(), scope.everything ? nullptr : &groups, text, limit),
          search_nodes(directory, directory.projects(), scope.everything ? nullptr : &projects, text, limit)};
}

std::vector<Entry> search_users(View& view, std::string_view text, size_t limit) {
  std::vector<Entry> items;
  if (view.is_anonymous()) return items;
  view.select({}, R"(
      SELECT id, username, name FROM @users
      WHERE username != '' AND positionCaseInsensitiveUTF8(username || ' ' || name, {text:String}) > 0
      ORDER BY username, id LIMIT {limit:UInt64})",
              engine::Params().set("text", text).set("limit", limit),
              [&](int64_t id, std::string username, std::string name) {
                items.push_back({id, std::move(username), std::move(name)});
              });
  return items;
}

}  // namespace spanfold::activity
