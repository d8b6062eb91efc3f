#include "activity/reports/viewer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "activity/layout/tables.h"

namespace spanfold::activity {
namespace {

constexpr int16_t kInternalLevel = 10;
constexpr int16_t kPublicLevel = 20;

constexpr int16_t kDisabled = 0;
constexpr int16_t kForMembers = 10;

}  // namespace

Viewer::Viewer(store::Reader& reader, int64_t user)
    : id_(user), name_(user == 0 ? "anonymous" : ""), lowest_visibility_(kPublicLevel) {
  const auto rows = [&](std::string_view table, const Sql& condition) {
    return reader.from_latest(table_named(table).stored(), condition);
  };
  reader.select(
      sql(R"(SELECT project_id, [repository_access_level, issues_access_level, merge_requests_access_level, wiki_access_level,
                                          snippets_access_level, environments_access_level] FROM {})",
          rows("project_features", sql("NOT deleted"))),
      [&](int64_t project, const std::vector<int16_t>& levels) {
        std::ranges::copy(levels, levels_[project].begin());
      });
  if (id_ == 0) return;
  reader.select(sql("SELECT username, external, deleted OR state NOT IN ('', 'active') FROM {}",
                    rows("users", sql("id = {}", user))),
                [&](std::string_view name, bool external, bool is_barred) {
                  name_ = name.empty() ? std::to_string(user) : name;
                  if (is_barred) id_ = 0;
                  if (!is_barred && !external) lowest_visibility_ = kInternalLevel;
                });
  if (id_ == 0) return;
  reader.select(sql("SELECT project_id, access_level FROM {}",
                    rows("project_authorizations", sql("NOT deleted AND user_id = {}", user))),
                [&](int64_t project, int16_t level) { access_[project] = level; });
}

bool Viewer::has(Access access, int64_t project) const {
  const auto granted = access_.find(project);
  return granted != access_.end() && granted->second >= std::to_underlying(access);
}

std::vector<int64_t> Viewer::projects_with(Access access) const {
  std::vector<int64_t> projects;
  for (const auto& [project, level] : access_) {
    if (level >= std::to_underlying(access)) projects.push_back(project);
  }
  return projects;
}

bool Viewer::may_use(Feature feature, int64_t project, int16_t visibility) const {
  const auto levels = levels_.find(project);
  const int level = levels == levels_.end() ? -1 : levels->second.at(std::to_underlying(feature));
  if (level == kDisabled || (level == kForMembers && !has(Access::kGuest, project))) return false;
  if (feature == Feature::kRepository) return is_open_to(visibility) || has(Access::kReporter, project);
  if (feature != Feature::kMergeRequests) return true;
  return may_use(Feature::kRepository, project, visibility) &&
         (level != kForMembers || has(Access::kReporter, project));
}

}  // namespace spanfold::activity
