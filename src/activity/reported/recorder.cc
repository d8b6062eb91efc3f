#include "activity/reported/recorder.h"

#include <algorithm>
#include <array>
#include <vector>

#include "activity/files/cells.h"
#include "activity/layout/writer.h"
#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

// GitLab's guess: the first tier with a hint that is part of the name.
int16_t tier_of(std::string_view environment) {
  constexpr auto kHints = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"development", "dev review trunk"},
      {"testing", "test tst int acpt accept qa qc control quality"},
      {"staging", "stg stag modl model pre demo non"},
      {"production", "prd prod live"},
  });
  const std::string name = to_lower(environment);
  const auto* found = std::ranges::find_if(kHints, [&](const auto& tier) {
    return std::ranges::any_of(split(tier.second, ' '), [&](std::string_view hint) { return name.contains(hint); });
  });
  return code_named(tiers(), found == kHints.end() ? "other" : found->first).value();
}

}  // namespace

int64_t Recorder::project(std::string_view path) {
  if (const auto known = directory_.find(directory_.projects(), path)) return *known;
  const std::vector<std::string_view> names = split(path, '/');
  if (names.size() < 2 || names.size() > 21 ||
      std::ranges::any_of(names, [](std::string_view name) { return name.empty() || name != trim(name); }))
    fail(Fault::kInvalid, "the project {} is unknown: to make it, give a path such as group/name", excerpt(path));
  int64_t parent = 0;
  for (const std::string_view name : std::span(names).first(names.size() - 1)) {
    const std::string_view group(path.data(), name.data() + name.size());
    const std::optional<int64_t> known = directory_.find(directory_.groups(), group);
    const int64_t id = known.value_or(own_id("group", to_lower(group)));
    if (!known)
      put("namespaces", {{"id", id},
                         {"parent_id", parent},
                         {"name", name},
                         {"path", name},
                         {"visibility_level", 0},
                         {"type", "Group"}});
    parent = id;
  }
  const int64_t id = own_id("project", to_lower(path));
  put("projects",
      {{"id", id}, {"namespace_id", parent}, {"name", names.back()}, {"path", names.back()}, {"visibility_level", 0}});
  return id;
}

int64_t Recorder::environment(int64_t project, std::string_view name, std::optional<int16_t> tier) {
  int64_t id = 0;
  reader().select(
      sql("SELECT min(id) FROM {}", rows("environments", sql("project_id = {} AND name = {}", project, name))),
      [&](int64_t known) { id = known; });
  if (id != 0) return id;
  id = own_id("environment", project, name);
  put("environments", {{"id", id}, {"project_id", project}, {"name", name}, {"tier", tier.value_or(tier_of(name))}});
  return id;
}

void Recorder::put(std::string_view table, Fields fields, bool deleted) {
  const Table& described = table_named(table);
  Rows& rows = rows_.try_emplace(&described, described).first->second;
  std::vector<Cell> cells;
  std::ranges::transform(described.columns, std::back_inserter(cells), null_cell);
  const Overloaded to_cell{[](int64_t number) { return number; },
                           [&](std::string_view text) { return rows.intern(text); },
                           [](Timestamp time) { return unix_nanos(time); }};
  for (const auto& [column, value] : fields) cells[described.find(column).value()] = std::visit(to_cell, value);
  rows.add(cells, deleted);
}

Sql Recorder::rows(std::string_view table, const Sql& condition) {
  return reader().from_latest(table_named(table).stored(), sql("NOT deleted AND {}", condition));
}

void Recorder::commit(std::optional<Timestamp> as_of) {
  if (as_of) as_of = std::min(*as_of, now());
  for (auto& [table, rows] : std::exchange(rows_, {})) {
    // What is only made when it is missing must win over its own deletion.
    const bool is_made = table->name == "namespaces" || table->name == "projects" || table->name == "environments";
    upload_rows(access_, std::move(rows), is_made ? std::nullopt : as_of);
  }
}

}  // namespace spanfold::activity
