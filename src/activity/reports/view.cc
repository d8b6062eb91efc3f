#include "activity/reports/view.h"

#include <algorithm>
#include <utility>

#include "activity/layout/removal.h"
#include "activity/layout/tables.h"
#include "base/error.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

// When a rule has anything to say. At other times it is simply true.
enum class When { kAlways, kScoped, kViewed, kClosed, kUnpurged };

struct Rule {
  std::string_view name;
  When when;
  std::string_view text;
};

// Conditions on a row, which a query names as `@NAME`.
constexpr Rule kRules[]{
    {"project_in_scope", When::kScoped, "project_id IN {projects:Array(Int64)}"},
    {"issue_is_visible", When::kViewed, R"(
        (NOT confidential OR project_id IN {planned:Array(Int64)} OR (author_id = {viewer:Int64} AND author_id != 0))
        AND @issues_are_open)"},

    // `closed` has 8 * project + Feature for each feature that the viewer can't use. 7 stands for no feature.
    {"issues_are_open", When::kClosed, "8 * project_id + 1 NOT IN {closed:Array(Int64)}"},
    {"merge_requests_are_open", When::kClosed, "8 * project_id + 2 NOT IN {closed:Array(Int64)}"},
    {"target_is_open", When::kClosed, R"(
        if(target_type = 'Milestone', @issues_are_open OR @merge_requests_are_open,
           8 * project_id + multiIf(action = 5, 0, target_type IN ('Issue', 'WorkItem', 'DesignManagement::Design'), 1,
                                    target_type = 'MergeRequest', 2, target_type = 'WikiPage::Meta', 3, 7)
               NOT IN {closed:Array(Int64)}))"},
    // The query defines `comments`.
    {"noteable_is_open", When::kClosed, R"(
        (project_id, target_id) NOT IN (
            SELECT place, note FROM comments
            JOIN (SELECT id AS note, noteable_type FROM @notes WHERE id IN wanted_notes) AS subjects USING (note)
            WHERE 8 * place + transform(toString(noteable_type),
                      ['Commit', 'Issue', 'WorkItem', 'DesignManagement::Design', 'MergeRequest', 'WikiPage::Meta', 'Snippet'],
                      [0, 1, 1, 1, 2, 3, 4], 7) IN {closed:Array(Int64)}))"},

    // For an event. All but the rules on an event's target.
    {"event_in_scope", When::kAlways, "NOT deleted AND @author_is_kept AND @event_is_near AND @target_is_open"},
    {"author_is_kept", When::kUnpurged, "author_id NOT IN {unpurged:Array(Int64)}"},
    {"event_is_near", When::kScoped, "@project_in_scope OR (project_id = 0 AND group_id IN {groups:Array(Int64)})"},

    {"target_issue_is_visible", When::kViewed, R"(
        target_type NOT IN ('Issue', 'WorkItem') OR target_id IN (SELECT id FROM @issues WHERE @issue_is_visible))"},
    // The query defines `wanted_notes`, which spares reading the rest.
    {"target_note_is_visible", When::kViewed, R"(
        NOT endsWith(target_type, 'Note') OR (
            @noteable_is_open AND target_id IN (
                SELECT id FROM @notes
                WHERE id IN wanted_notes AND (noteable_type NOT IN ('Issue', 'WorkItem')
                                              OR noteable_id IN (SELECT id FROM @issues WHERE @issue_is_visible)))
            AND (project_id IN {planned:Array(Int64)} OR (author_id = {viewer:Int64} AND author_id != 0)
                 OR target_id NOT IN (SELECT id FROM @notes WHERE id IN wanted_notes AND internal))))"},
};

// Takes `(...)` off the front.
std::string_view take_parentheses(std::string_view& text) {
  size_t end = 1;
  for (int depth = 1; depth > 0; ++end)
    depth += static_cast<int>(text.at(end) == '(') - static_cast<int>(text[end] == ')');
  return std::exchange(text, text.substr(end)).substr(0, end);
}

}  // namespace

View::View(store::Reader& reader, const std::optional<std::string>& viewer)
    : reader_(reader), state_(State::read(reader)) {
  if (state_.purge_due) unpurged_users_ = removed_users(reader);
  if (viewer) viewer_.emplace(reader, *viewer == "anonymous" ? 0 : resolve_user(*viewer));
}

const Directory& View::directory() { return directory_ ? *directory_ : directory_.emplace(reader_); }

bool View::may_read(int64_t id, const Node& project, Access needed) const {
  if (!viewer_) return true;
  if (needed == Access::kVisitor) return viewer_->has(needed, id) || viewer_->is_open_to(project.visibility);
  return viewer_->has(needed, id) && viewer_->may_use(Feature::kEnvironments, id, project.visibility);
}

void View::add_closed_features(Scope& scope, int64_t id, const Node& project) const {
  if (!viewer_) return;
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    if (!viewer_->may_use(static_cast<Feature>(feature), id, project.visibility))
      scope.closed.push_back(static_cast<int64_t>(8 * static_cast<uint64_t>(id) + feature));
  }
}

Scope View::resolve(const Subject& subject, Access needed) {
  if (subject.group && subject.project) fail(Fault::kInvalid, "give either `group` or `project`, not both");
  const auto& reference = subject.group ? subject.group : subject.project;
  if (!reference && is_operator()) return {.everything = true};

  const Directory& tree = directory();
  const int64_t root =
      reference ? tree.find(subject.group ? tree.groups() : tree.projects(), *reference).value_or(0) : 0;
  if (reference && root == 0) {
    if (!is_operator()) return {};
    fail(Fault::kNotFound, "there is no `{}` {}: give its id or its full path", subject.group ? "group" : "project",
         excerpt(*reference));
  }
  const auto is_below = [&](const Node& node) {
    return !reference || (subject.group && std::ranges::count(tree.ancestors(node), root) > 0);
  };
  Scope scope;
  for (const auto& [id, project] : tree.projects()) {
    if (((subject.project && id == root) || is_below(project)) && may_read(id, project, needed)) {
      scope.projects.push_back(id);
      add_closed_features(scope, id, project);
    }
  }
  for (const auto& [id, group] : tree.groups()) {
    if (((subject.group && id == root) || is_below(group)) && (!viewer_ || viewer_->is_open_to(group.visibility))) {
      scope.groups.push_back(id);
    }
  }
  return scope;
}

int64_t View::resolve_user(std::string_view reference) {
  auto user = parse_number<int64_t>(reference);
  if (user) return *user;
  if (reference.starts_with('@')) reference.remove_prefix(1);
  select({},
         "SELECT id FROM @users WHERE lower(username) = lower({name:String}) AND username != '' ORDER BY id LIMIT 1",
         engine::Params().set("name", reference), [&](int64_t id) { user = id; });
  if (!user) fail(Fault::kNotFound, "there is no user {}: give an id or a username", excerpt(reference));
  return *user;
}

std::vector<int64_t> View::with_open_profile(std::vector<int64_t> users) {
  if (!viewer_) return users;
  select({}, R"(SELECT id FROM @users WHERE id IN {users:Array(Int64)} AND id != {viewer:Int64}
                  AND (private_profile OR state NOT IN ('', 'active', 'deactivated')))",
         engine::Params().set("users", users), [&](int64_t id) { std::erase(users, id); });
  return users;
}

std::map<int64_t, std::string> View::usernames(const std::vector<int64_t>& users) {
  std::map<int64_t, std::string> names;
  select({}, "SELECT id, username FROM @users WHERE id IN {users:Array(Int64)}", engine::Params().set("users", users),
         [&](int64_t id, std::string name) { names[id] = std::move(name); });
  return names;
}

Sql View::definition(std::string_view name, const Scope& scope) const {
  const auto* rule = std::ranges::find(kRules, name, &Rule::name);
  if (rule == std::end(kRules)) {
    return sql("SELECT * FROM {}", reader_.from_latest(table_named(name).stored(), sql("NOT deleted")));
  }
  const bool applies = rule->when == When::kAlways || (rule->when == When::kScoped && !scope.everything) ||
                       (rule->when == When::kViewed && viewer_) ||
                       (rule->when == When::kClosed && !scope.closed.empty()) ||
                       (rule->when == When::kUnpurged && !unpurged_users_.empty());
  return applies ? expand(rule->text, scope) : sql("true");
}

Sql View::expand(std::string_view text, const Scope& scope) const {
  Sql expanded;
  for (size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@')) {
    expanded += Sql(std::string(text.substr(0, at)), {});
    const std::string_view name =
        text.substr(at + 1, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at + 1) - at - 1);
    text.remove_prefix(at + 1 + name.size());
    if (!text.starts_with('(')) {
      expanded += sql("({})", definition(name, scope));
      continue;
    }
    const Sql condition = expand(take_parentheses(text), scope);
    const store::Table& events = table_named("events").stored();
    expanded += name == "events" ? reader_.from_latest(events, condition) : reader_.from(events, condition);
  }
  return expanded += Sql(std::string(text), {});
}

engine::Params View::bind(engine::Params params, const Scope& scope, std::string_view text) const {
  const auto set_if_used = [&](const std::string& name, const std::vector<int64_t>& ids) {
    if (text.contains('{' + name + ':')) params.set(name, ids);
  };
  set_if_used("projects", scope.projects);
  set_if_used("groups", scope.groups);
  set_if_used("unpurged", unpurged_users_);
  if (viewer_) set_if_used("planned", viewer_->projects_with(Access::kPlanner));
  set_if_used("closed", scope.closed);
  if (viewer_) params.set("viewer", viewer_->id());
  return params;
}

}  // namespace spanfold::activity
