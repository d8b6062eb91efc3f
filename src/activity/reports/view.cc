#include "activity/reports/view.h"

#include <algorithm>
#include <utility>

#include "activity/layout/removal.h"
#include "activity/layout/tables.h"
#include "base/error.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

constexpr int16_t kInternalLevel = 10;
constexpr int16_t kPublicLevel = 20;

// When a rule has anything to say. At other times it is simply true.
enum class When { kAlways, kScoped, kViewed, kUnpurged };

struct Rule {
  std::string_view name;
  When when;
  std::string_view text;
};

// Conditions on a row, which a query names as `@NAME`.
constexpr Rule kRules[]{
    {"project_in_scope", When::kScoped, "project_id IN {projects:Array(Int64)}"},
    {"issue_is_visible", When::kViewed, R"(
        NOT confidential OR project_id IN {planned:Array(Int64)} OR (author_id = {viewer:Int64} AND author_id != 0))"},

    // For an event. All but the rules on an event's target.
    {"event_in_scope", When::kAlways, "NOT deleted AND @author_is_kept AND @event_is_near"},
    {"author_is_kept", When::kUnpurged, "author_id NOT IN {unpurged:Array(Int64)}"},
    {"event_is_near", When::kScoped, "@project_in_scope OR (project_id = 0 AND group_id IN {groups:Array(Int64)})"},

    {"target_issue_is_visible", When::kViewed, R"(
        target_type NOT IN ('Issue', 'WorkItem') OR target_id IN (SELECT id FROM @issues WHERE @issue_is_visible))"},
    // The query defines `wanted_notes`, which spares reading the rest.
    {"target_note_is_visible", When::kViewed, R"(
        NOT endsWith(target_type, 'Note') OR (
            target_id IN (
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
  if (viewer) viewer_ = read_viewer(*viewer);
}

View::Viewer View::read_viewer(std::string_view reference) {
  Viewer viewer{.visibility = kPublicLevel};
  if (reference == "anonymous") return viewer;
  const int64_t id = resolve_user(reference);
  const auto params = engine::Params().set("user", id);
  viewer.id = id;
  reader_.select(
      sql("SELECT external, deleted FROM {}", reader_.from_latest(table_named("users").stored(), sql("id = {}", id))),
      [&](bool external, bool deleted) {
        if (deleted) viewer.id = 0;
        if (!deleted && !external) viewer.visibility = kInternalLevel;
      });
  if (viewer.id == 0) return viewer;
  select({}, "SELECT project_id, access_level FROM @project_authorizations WHERE user_id = {user:Int64}", params,
         [&](int64_t project, int16_t level) { viewer.access[project] = level; });
  return viewer;
}

const Directory& View::directory() { return directory_ ? *directory_ : directory_.emplace(reader_); }

bool View::may_read(int64_t id, const Node& project, Access needed) const {
  if (!viewer_) return true;
  const auto granted = viewer_->access.find(id);
  if (granted != viewer_->access.end() && granted->second >= std::to_underlying(needed)) return true;
  return needed == Access::kVisitor && project.visibility >= viewer_->visibility;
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
    }
  }
  for (const auto& [id, group] : tree.groups()) {
    if (((subject.group && id == root) || is_below(group)) && (!viewer_ || group.visibility >= viewer_->visibility)) {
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
  if (!viewer_) return params;

  std::vector<int64_t> planned;
  for (const auto& [project, level] : viewer_->access) {
    if (level >= std::to_underlying(Access::kPlanner)) planned.push_back(project);
  }
  set_if_used("planned", planned);
  params.set("viewer", viewer_->id);
  return params;
}

}  // namespace spanfold::activity
