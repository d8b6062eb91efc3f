#include "store/tables.h"

#include <algorithm>
#include <vector>

namespace spanfold::store {

using namespace std::chrono_literals;
using Form = AttributeSite::Form;

namespace {

constexpr auto kResourceFacetColumns = std::to_array<std::string_view>(
    {"labels", "service", "env", "name", "sent_name", "method", "http_status", "namespace", "version", "kind", "status",
     "error", "root", "entry", "shape", "resource_id"});
constexpr auto kFacetColumns = std::span(kResourceFacetColumns).first<kResourceFacetColumns.size() - 1>();
constexpr auto kResourceLatencyColumns =
    std::to_array<std::string_view>({"service", "env", "error", "root", "entry", "resource_id"});
constexpr auto kLatencyColumns = std::span(kResourceLatencyColumns).first<kResourceLatencyColumns.size() - 1>();
constexpr auto kShapeColumns = std::to_array<std::string_view>({"shape", "resource_id"});

constexpr Rollup kFacetsDaily{"facets_daily", 24h, kFacetColumns, "span_count", true};
constexpr Rollup kFacetsHourly{"facets_hourly", 1h, kFacetColumns, "span_count", true};
constexpr Rollup kFacets5Min{"facets_5min", 5min, kFacetColumns, "span_count"};
constexpr Rollup kLatencyHourly{"latency_hourly", 1h, kLatencyColumns, "span_count", true};
constexpr Rollup kLatency5Min{"latency_5min", 5min, kLatencyColumns, "span_count", true};
constexpr Rollup kResourceLatency{"resource_latency", 1h, kResourceLatencyColumns, "span_count", true};
constexpr std::array kSpanRollups{&kTraceSummary, &kResourceFacets,  &kFacetsDaily,   &kFacetsHourly,
                                  &kFacets5Min,   &kResourceLatency, &kLatencyHourly, &kLatency5Min};
constexpr std::array kSpanViews{&kTraceTicks, &kTraceSummaryFromRaw};
// A link's attributes tell of another trace, and a scope's of none.
constexpr auto kSpanAttributes = std::to_array<AttributeSite>({
    {.form = Form::kColumns, .names_user_of_trace = true},
    {.form = Form::kJson, .column = "resource", .names_user_of_trace = true},
    {.form = Form::kJsonList, .column = "extras", .member = "events", .names_user_of_trace = true},
    {.form = Form::kJsonList, .column = "extras", .member = "links"},
    {.form = Form::kJsonItem, .column = "scope"},
});

constexpr auto kErrorColumns = std::to_array<std::string_view>({"fingerprint", "service", "env", "standing"});
constexpr auto kVersionColumns = std::to_array<std::string_view>({"fingerprint", "service", "version", "standing"});
constexpr std::array kErrorRollups{&kErrorsDaily, &kErrorVersions};
constexpr auto kErrorAttributes = std::to_array<AttributeSite>({
    {.form = Form::kColumns},
    {.form = Form::kJson, .column = "resource"},
    {.form = Form::kValue, .column = "user", .member = "user.id"},
    {.form = Form::kValue, .column = "type", .member = "exception.type"},
    {.form = Form::kValue, .column = "message", .member = "exception.message"},
    {.form = Form::kValue, .column = "stack", .member = "exception.stacktrace"},
});

constexpr auto kLogAttributes =
    std::to_array<AttributeSite>({{.form = Form::kColumns}, {.form = Form::kJson, .column = "resource"}});

constexpr auto kOwnerTexts = std::to_array<std::string_view>({"assignee", "note", "link"});
constexpr auto kAuditTexts = std::to_array<std::string_view>({"target", "detail"});
constexpr auto kAlertTexts = std::to_array<std::string_view>({"group", "detail"});

constexpr Table gitlab_table(std::string_view name, Authorship authorship = {}) {
  return {.name = name, .replaces_rows = true, .authorship = authorship};
}

constexpr std::string_view kByAuthor = "author_id IN {users:Array(Int64)}";
constexpr std::array kGitLabTables{
    gitlab_table("activity_deployment_merge_requests"),
    gitlab_table("activity_deployments"),
    gitlab_table("activity_environments"),
    gitlab_table("activity_events", {kByAuthor, "DELETE"}),
    gitlab_table("activity_issues", {kByAuthor, "UPDATE author_id = 0"}),
    gitlab_table("activity_label_links"),
    gitlab_table("activity_labels"),
    gitlab_table("activity_merge_request_metrics"),
    gitlab_table("activity_merge_requests", {kByAuthor, "UPDATE author_id = 0"}),
    gitlab_table("activity_namespaces",
                 {"owner_id IN {users:Array(Int64)} AND type != 'Group' AND (path != '' OR name != '')",
                  "UPDATE path = '', name = ''"}),
    gitlab_table("activity_notes"),
    gitlab_table("activity_project_authorizations"),
    gitlab_table("activity_project_features"),
    gitlab_table("activity_projects"),
    gitlab_table("activity_users",
                 {"id IN {users:Array(Int64)} AND (username != '' OR name != '')", "UPDATE username = '', name = ''"}),
    gitlab_table("activity_work_item_types"),
};

constexpr Table kSettings{.name = "store_settings", .role = Role::kSettings, .replaces_rows = true};
constexpr Table kLeases{.name = "leases", .role = Role::kBookkeeping, .is_per_node = true, .replaces_rows = true};
constexpr Table kMigrations{
    .name = "schema_migrations", .role = Role::kBookkeeping, .is_per_node = true, .replaces_rows = true};

}  // namespace

constexpr Rollup kTraceSummary{"trace_summary"};
constexpr Rollup kResourceFacets{"resource_facets", 1h, kResourceFacetColumns, "span_count"};
constexpr View kTraceTicks{"trace_ticks"};
constexpr View kTraceSummaryFromRaw{"trace_summary_from_raw"};
constexpr Table kSpanShapes{.name = "span_shapes", .role = Role::kDictionary, .replaces_rows = true, .expires = true};
constexpr Table kUnconvertedSpans{.name = "spans",
                                  .sharded_by = "trace_id",
                                  .expires = true,
                                  .attributes = kSpanAttributes,
                                  .trace_column = "trace_id"};
constexpr Table kSpans{.name = "span_rows",
                       .shown_as = "spans",
                       .sharded_by = "trace_id",
                       .expires = true,
                       .time = {"tick", 10s},
                       .rollups = kSpanRollups,
                       .views = kSpanViews,
                       .dictionary = &kSpanShapes,
                       .references = kShapeColumns,
                       .predecessor = &kUnconvertedSpans,
                       .attributes = kSpanAttributes,
                       .trace_column = "trace_id"};

constexpr Table kServiceEdges{.name = "service_edges", .role = Role::kDerived, .replaces_rows = true, .expires = true};
constexpr Table kLogs{.name = "trace_logs",
                      .shown_as = "logs",
                      .sharded_by = "trace_id",
                      .expires = true,
                      .retention_class = RetentionClass::kLogs,
                      .is_expendable = true,
                      .time = {"time", 1ns},
                      .attributes = kLogAttributes,
                      .trace_column = "trace_id"};

constexpr Rollup kErrorsDaily{"errors_daily", 24h, kErrorColumns, "event_count"};
constexpr Rollup kErrorVersions{"error_versions", 24h, kVersionColumns};
constexpr Table kErrorEvents{.name = "error_events",
                             .sharded_by = "fingerprint",
                             .expires = true,
                             .retention_class = RetentionClass::kErrors,
                             .time = {"time", 1ns},
                             .rollups = kErrorRollups,
                             .attributes = kErrorAttributes,
                             .trace_column = "trace_id"};
constexpr Table kErrorStates{.name = "error_states", .replaces_rows = true};
constexpr Table kErrorHeirs{.name = "error_heirs", .replaces_rows = true};
constexpr Table kErrorMerges{.name = "error_merges", .replaces_rows = true};
constexpr Table kSourceMaps{.name = "source_maps", .replaces_rows = true};
constexpr Table kUploadedFiles{.name = "uploaded_files", .replaces_rows = true};

constexpr Table kAlertRules{.name = "alert_rules", .replaces_rows = true};
constexpr Table kAlerts{.name = "alerts", .replaces_rows = true, .free_text_members = kAlertTexts};

constexpr Table kActivityState{.name = "activity_state", .role = Role::kProgress, .replaces_rows = true};
constexpr Table kActivityErasedUsers{
    .name = "activity_erased_users", .role = Role::kPermissions, .replaces_rows = true};

constexpr Table kErrorOwners{.name = "error_owners", .replaces_rows = true, .free_text_members = kOwnerTexts};
constexpr Table kAuditLog{.name = "audit_log", .replaces_rows = true, .free_text_members = kAuditTexts};
constexpr Table kPinnedSpans{
    .name = "pinned_spans", .replaces_rows = true, .attributes = kSpanAttributes, .trace_column = "trace_id"};
constexpr Table kPinnedLogs{
    .name = "pinned_logs", .replaces_rows = true, .attributes = kLogAttributes, .trace_column = "trace_id"};

constexpr Table kTokenUses{.name = "token_uses", .role = Role::kPermissions, .replaces_rows = true};
constexpr Table kTokens{.name = "tokens", .role = Role::kPermissions, .replaces_rows = true};
constexpr Table kUnfinishedRestores{.name = "unfinished_restores", .role = Role::kBookkeeping};
constexpr Table kWrongRollups{.name = "wrong_rollups", .role = Role::kBookkeeping, .expires = true};
constexpr View kUncoveredDays{"uncovered_days"};

std::span<const Table* const> all_tables() {
  static const std::vector<const Table*> tables = [] {
    std::vector all{&kSpans,
                    &kSpanShapes,
                    &kUnconvertedSpans,
                    &kErrorEvents,
                    &kErrorStates,
                    &kAlertRules,
                    &kAlerts,
                    &kErrorHeirs,
                    &kErrorMerges,
                    &kSourceMaps,
                    &kUploadedFiles,
                    &kActivityState,
                    &kActivityErasedUsers,
                    &kErrorOwners,
                    &kAuditLog,
                    &kPinnedSpans,
                    &kPinnedLogs,
                    &kTokenUses,
                    &kTokens,
                    &kSettings,
                    &kLeases,
                    &kUnfinishedRestores,
                    &kWrongRollups,
                    &kMigrations,
                    &kServiceEdges,
                    &kLogs};
    for (const Table& table : kGitLabTables) all.push_back(&table);
    std::ranges::sort(all, {}, &Table::name);
    return all;
  }();
  return tables;
}

const Table* find_table(std::string_view name) {
  const Table* owner = find_owner(name);
  return owner != nullptr && owner->name == name ? owner : nullptr;
}

const Table* find_owner(std::string_view relation) {
  const auto is_it = [&](const auto* candidate) { return candidate->name == relation; };
  for (const Table* table : all_tables()) {
    if (is_it(table) || std::ranges::any_of(table->rollups, is_it) || std::ranges::any_of(table->views, is_it))
      return table;
  }
  return nullptr;
}

bool is_predecessor(std::string_view name) {
  return std::ranges::any_of(all_tables(), [&](const Table* table) {
    return table->predecessor != nullptr && table->predecessor->name == name;
  });
}

std::string_view public_name_of(std::string_view name) {
  const Table* table = find_table(name);
  return table == nullptr ? name : table->public_name();
}

}  // namespace spanfold::store
