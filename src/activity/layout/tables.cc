#include "activity/layout/tables.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "store/tables.h"

namespace spanfold::activity {
namespace {

using enum Type;
using enum Need;

constexpr Code kActions[]{{1, "created"},   {2, "updated"},   {3, "closed"},      {4, "reopened"}, {5, "pushed"},
                          {6, "commented"}, {7, "merged"},    {8, "joined"},      {9, "left"},     {10, "destroyed"},
                          {11, "expired"},  {12, "approved"}, {13, "transferred"}};
constexpr Code kTiers[]{{0, "production"}, {1, "staging"}, {2, "testing"}, {3, "development"}, {4, "other"}};
constexpr Code kStates[]{{1, "opened"}, {2, "closed"}, {3, "merged"}, {4, "locked"}};
constexpr Code kVisibilities[]{{0, "private"}, {10, "internal"}, {20, "public"}};
constexpr Code kAccessLevels[]{{10, "guest"},     {15, "planner"},    {20, "reporter"},
                               {30, "developer"}, {40, "maintainer"}, {50, "owner"}};
constexpr Code kFeatureLevels[]{{0, "disabled"}, {10, "private"}, {20, "enabled"}, {30, "public"}};
constexpr Code kStatuses[]{{0, "created"},  {1, "running"}, {2, "success"}, {3, "failed"},
                           {4, "canceled"}, {5, "skipped"}, {6, "blocked"}};

constexpr Column kUsers[]{
    {"id", kId, kKey},
    {"username", kText, kColumn},
    {"name", kText, kOptionalInFile},
    {"external", kFlag, kColumn},
    {"private_profile", kFlag, kOptionalInSource},
    {"state", kText, kOptionalInSource},
};
constexpr Column kNamespaces[]{
    {"id", kId, kKey},
    {"parent_id", kId, kOptionalInFile},
    {"name", kText, kOptionalInFile},
    {"path", kText, kColumn},
    {"visibility_level", kCode, kValue, kVisibilities},
    {"type", kTag, kOptionalInSource},
    {"owner_id", kId, kOptionalInSource},
};
constexpr Column kProjects[]{
    {"id", kId, kKey},
    {"namespace_id", kId, kValue},
    {"name", kText, kOptionalInFile},
    {"path", kText, kColumn},
    {"visibility_level", kCode, kValue, kVisibilities},
};
constexpr Column kProjectFeatures[]{
    {"project_id", kId, kKey},
    {"repository_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"issues_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"merge_requests_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"wiki_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"snippets_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"environments_access_level", kCode, kOptionalInSource, kFeatureLevels},
    {"id", kId, kUnused},
};
constexpr Column kProjectAuthorizations[]{
    {"user_id", kId, kKey},
    {"project_id", kId, kKey},
    {"access_level", kCode, kValue, kAccessLevels},
};
constexpr Column kWorkItemTypes[]{
    {"id", kId, kKey},
    {"name", kText, kColumn},
};
constexpr Column kIssues[]{
    {"id", kId, kKey},
    {"project_id", kId, kOptionalInFile},
    {"author_id", kId, kOptionalInFile},
    {"state_id", kCode, kValue, kStates},
    {"confidential", kFlag, kColumn},
    {"work_item_type_id", kId, kColumn},
    {"created_at", kTime, kValue},
    {"closed_at", kTime, kOptionalInFile},
};
constexpr Column kNotes[]{
    {"id", kId, kKey},
    {"noteable_type", kTag, kColumn},
    {"noteable_id", kId, kColumn},
    {"internal", kFlag, kColumn},
};
constexpr Column kMergeRequests[]{
    {"id", kId, kKey},
    {"target_project_id", kId, kValue},
    {"author_id", kId, kOptionalInFile},
    {"state_id", kCode, kValue, kStates},
    {"created_at", kTime, kValue},
};
constexpr Column kMergeRequestMetrics[]{
    {"id", kId, kKey},
    {"merge_request_id", kId, kValue},
    {"merged_at", kTime, kOptionalInFile},
    {"latest_closed_at", kTime, kOptionalInFile},
    {"reported_sha", kText, kOptionalInSource},  // Of its merge into the default branch, where a webhook told of it.
};
constexpr Column kLabels[]{
    {"id", kId, kKey},
    {"title", kText, kColumn},
    {"color", kText, kOptionalInFile},
};
constexpr Column kLabelLinks[]{
    {"id", kId, kKey},
    {"label_id", kId, kColumn},
    {"target_type", kTag, kColumn},
    {"target_id", kId, kColumn},
};
constexpr Column kEnvironments[]{
    {"id", kId, kKey},
    {"project_id", kId, kValue},
    {"name", kText, kColumn},
    {"tier", kCode, kOptionalInFile, kTiers},
};
constexpr Column kDeployments[]{
    {"id", kId, kKey},
    {"project_id", kId, kValue},
    {"environment_id", kId, kValue},
    {"status", kCode, kValue, kStatuses},
    {"ref", kText, kOptionalInFile},
    {"sha", kText, kOptionalInFile},
    {"created_at", kTime, kOptionalInFile},
    {"finished_at", kTime, kOptionalInFile},
    {"reported_services", kText, kOptionalInSource},  // One on each line.
    {"reported_version", kText, kOptionalInSource},
};
constexpr Column kDeploymentMergeRequests[]{
    {"deployment_id", kId, kKey},
    {"merge_request_id", kId, kKey},
};
constexpr Column kEvents[]{
    {"id", kId, kKey},
    {"project_id", kId, kOptionalInFile},
    {"group_id", kId, kOptionalInFile},
    {"author_id", kId, kValue},
    {"action", kCode, kValue, kActions},
    {"target_type", kTag, kOptionalInFile},
    {"target_id", kId, kOptionalInFile},
    {"fingerprint", kHash, kOptionalInFile},
    {"created_at", kTime, kValue},
    {"updated_at", kTime, kUnused},
};

constexpr Table kTables[]{
    {"users", kUsers},
    {"namespaces", kNamespaces},
    {"projects", kProjects},
    {"project_features", kProjectFeatures, true},
    {"project_authorizations", kProjectAuthorizations},
    {"work_item_types", kWorkItemTypes, true},
    {"issues", kIssues},
    {"notes", kNotes},
    {"merge_requests", kMergeRequests},
    {"merge_request_metrics", kMergeRequestMetrics},
    {"labels", kLabels},
    {"label_links", kLabelLinks},
    {"environments", kEnvironments},
    {"deployments", kDeployments},
    {"deployment_merge_requests", kDeploymentMergeRequests},
    {"events", kEvents},
};

}  // namespace

Codes actions() { return kActions; }
Codes tiers() { return kTiers; }
Codes states() { return kStates; }
Codes statuses() { return kStatuses; }

std::optional<int16_t> code_named(Codes codes, std::string_view name) {
  const auto code = std::ranges::find_if(codes, [&](const Code& each) { return equals_any_case(each.name, name); });
  return code == codes.end() ? std::nullopt : std::optional(code->value);
}

std::string_view name_of(Codes codes, int16_t value) {
  const auto code = std::ranges::find(codes, value, &Code::value);
  return code == codes.end() ? "" : code->name;
}

std::optional<size_t> Table::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found == columns.end() ? std::nullopt : std::optional(static_cast<size_t>(found - columns.begin()));
}

std::span<const Table> tables() { return kTables; }

const Table& table_named(std::string_view name) {
  const auto* table = std::ranges::find(kTables, name, &Table::name);
  if (table == std::end(kTables)) {
    fail(Fault::kNotFound, "there is no activity table {}: the tables are {}", excerpt(name),
         fmt::join(std::views::transform(kTables, &Table::name), ", "));
  }
  return *table;
}

const store::Table& Table::stored() const { return *store::find_table("activity_" + std::string(name)); }

}  // namespace spanfold::activity
