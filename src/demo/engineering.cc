#include "demo/engineering.h"

#include <array>
#include <map>
#include <variant>

#include <fmt/core.h>

#include "base/text.h"
#include "demo/fleet.h"
#include "demo/random.h"

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::sys_days;

constexpr std::array<std::string_view, 3> kTeams{"storefront", "orders", "logistics"};
constexpr int64_t kTeamSize = 6;
constexpr std::array<std::string_view, kTeams.size() * kTeamSize> kEngineers{
    "Alder", "Birch", "Cedar", "Elm",   "Fir",  "Hazel",  "Juniper", "Larch",  "Linden",
    "Maple", "Oak",   "Olive", "Rowan", "Sage", "Spruce", "Walnut",  "Willow", "Yew"};
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kLabels{{{"bug", "#d9534f"},
                                                                                {"feature", "#428bca"},
                                                                                {"maintenance", "#7f8c8d"},
                                                                                {"severity::1", "#8b0000"},
                                                                                {"severity::2", "#e67e22"},
                                                                                {"severity::3", "#f0ad4e"},
                                                                                {"severity::4", "#5cb85c"}}};

// GitLab's codes.
enum Action { kCreated = 1, kClosed = 3, kPushed = 5, kCommented = 6, kMerged = 7, kApproved = 12 };
enum ItemState { kIsOpen = 1, kIsClosed = 2, kIsMerged = 3 };
enum ItemType { kPlainIssue = 1, kIncident = 2 };
constexpr int kSucceeded = 2;
constexpr int kDeploymentFailed = 3;

int64_t team_of(int64_t project) { return project <= 4 ? 0 : project <= 7 ? 1 : 2; }
int64_t production_of(int64_t project) { return 2 * project; }
int64_t staging_of(int64_t project) { return 2 * project + 1; }

class Company {
 public:
  explicit Company(Timestamp end) : end_(end) {
    for (const activity::Table& table : activity::tables()) rows_.emplace_back(table);
    add_directory();
    const sys_days today = std::chrono::floor<days>(end);
    for (sys_days day = today - days(365); day <= today; day += days(1)) work(day);
    // The release that the shop's slow checkouts come from.
    const int64_t payment = 1 + std::to_underlying(Service::kPayment);
    add("deployments",
        {1, payment, production_of(payment), kSucceeded, "v2.7.0", std::string_view(sha()), end - 44min, end - 40min});
  }

  std::vector<activity::Rows> finish() && { return std::move(rows_); }

 private:
  using Field = std::variant<int64_t, std::string_view, Timestamp>;

  // `fields` are in the order of the table's columns. A time that is still to come is NULL.
  void add(std::string_view table, std::initializer_list<Field> fields) {
    activity::Rows& rows = rows_[&activity::table_named(table) - activity::tables().data()];
    std::vector<activity::Cell> cells;
    for (const Field& field : fields) {
      if (const auto* time = std::get_if<Timestamp>(&field)) {
        cells.push_back(*time < end_ ? unix_nanos(std::chrono::floor<std::chrono::seconds>(*time)) : 0);
      } else if (const auto* text = std::get_if<std::string_view>(&field)) {
        cells.push_back(rows.intern(*text));
      } else {
        cells.push_back(std::get<int64_t>(field));
      }
    }
    cells.resize(rows.table().columns.size());
    rows.add(cells, /*deleted=*/false);
  }

  // For a row that comes into being at `time`.
  void add_at(Timestamp time, std::string_view table, std::initializer_list<Field> fields) {
    if (time < end_) add(table, fields);
  }

  void add_directory() {
    add("namespaces", {1, 0, "Shop", "shop", 20});
    for (int64_t team = 0; team < std::ssize(kTeams); ++team) {
      add("namespaces", {2 + team, 1, kTeams[team], kTeams[team], 20});
    }
    for (int64_t user = 1; user <= std::ssize(kEngineers); ++user) {
      add("users", {user, std::string_view(to_lower(kEngineers[user - 1])), kEngineers[user - 1], 0});
    }
    for (int64_t project = 1; project <= int64_t{kServices}; ++project) {
      const auto service = static_cast<Service>(project - 1);
      const int visibility = service == Service::kFrontend ? 20 : service == Service::kPayment ? 0 : 10;
      add("projects", {project, 2 + team_of(project), name_of(service), name_of(service), visibility});
      add("project_features", {project, 20, 20, service == Service::kFrontend ? 10 : 20, 20, 20, 20});
      add("environments", {production_of(project), project, "production", 0});
      add("environments", {staging_of(project), project, "staging", 1});
      for (int64_t member = 1; member <= kTeamSize; ++member) {
        add("project_authorizations", {team_of(project) * kTeamSize + member, project, 30});
      }
    }
    add("work_item_types", {kPlainIssue, "Issue"});
    add("work_item_types", {kIncident, "Incident"});
    for (int64_t label = 0; const auto& [title, color] : kLabels) add("labels", {++label, title, color});
  }

  void work(sys_days day) {
    constexpr int64_t kIdsPerDay = 1000;
    random_ = Random(static_cast<uint64_t>(day.time_since_epoch().count()));
    last_id_ = day.time_since_epoch().count() * kIdsPerDay;
    const bool weekend = std::chrono::weekday(day).iso_encoding() > 5;
    for (int64_t project = 1; project <= int64_t{kServices}; ++project) {
      if (weekend && !random_.chance(0.25)) continue;
      if (random_.chance(0.6)) add_issue(project, kPlainIssue, working_hour(day), random_.around(days(6)));
      std::map<int64_t, Timestamp> merged;
      for (uint64_t left = random_.below(weekend ? 2 : 4); left > 0; --left) {
        add_merge_request(project, working_hour(day), merged);
      }
      if (!merged.empty()) release(project, merged);
    }
  }

  void add_issue(int64_t project, ItemType type, Timestamp created, Duration open_for) {
    const int64_t id = ++last_id_;
    const int64_t author = engineer_on(project);
    const Timestamp closed = type == kPlainIssue && random_.chance(0.1) ? kLatest : created + open_for;
    const int64_t confidential = random_.chance(0.05) ? 1 : 0;
    add_at(created, "issues",
           {id, project, author, closed < end_ ? kIsClosed : kIsOpen, confidential, type, created, closed});
    add_labels("Issue", id, created);
    add_event(project, author, kCreated, "Issue", id, created);
    add_comments(project, "Issue", id, {created, created + open_for});
    add_event(project, engineer_on(project), kClosed, "Issue", id, closed);
  }

  void add_merge_request(int64_t project, Timestamp created, std::map<int64_t, Timestamp>& merged) {
    const int64_t id = ++last_id_;
    const int64_t author = engineer_on(project);
    const Window review{created, created + random_.around(5h)};
    const bool accepted = random_.chance(0.9);
    const ItemState state = review.to >= end_ ? kIsOpen : accepted ? kIsMerged : kIsClosed;
    add_at(created, "merge_requests", {id, project, author, state, created});
    add_at(created, "merge_request_metrics", {id, id, accepted ? review.to : kLatest, accepted ? kLatest : review.to});
    add_labels("MergeRequest", id, created);
    add_event(project, author, kCreated, "MergeRequest", id, created);
    for (uint64_t left = 1 + random_.below(5); left > 0; --left)
      add_event(project, author, kPushed, "", 0, within(review));
    add_comments(project, "MergeRequest", id, review);
    const int64_t reviewer = engineer_on(project);
    if (accepted) add_event(project, reviewer, kApproved, "MergeRequest", id, review.to - 2min);
    add_event(project, reviewer, accepted ? kMerged : kClosed, "MergeRequest", id, review.to);
    if (accepted) merged[id] = review.to;
  }

  void release(int64_t project, const std::map<int64_t, Timestamp>& merged) {
    Timestamp time;
    for (const auto& [request, at] : merged) time = std::max(time, at);
    const auto deploy = [&](int64_t environment, int status, Duration usual_wait) {
      const int64_t id = ++last_id_;
      time += random_.around(usual_wait);
      add_at(time, "deployments",
             {id, project, environment, status, "main", std::string_view(sha()), time - 4min, time});
      for (const auto& [request, at] : merged) add_at(time, "deployment_merge_requests", {id, request});
    };
    deploy(staging_of(project), kSucceeded, 15min);
    if (random_.chance(0.05)) deploy(production_of(project), kDeploymentFailed, 1h);
    deploy(production_of(project), kSucceeded, 3h);
    if (random_.chance(0.07)) add_issue(project, kIncident, time + 20min, random_.around(90min));
  }

  void add_labels(std::string_view type, int64_t target, Timestamp time) {
    const int64_t kind = 1 + below(3);
    add_at(time, "label_links", {++last_id_, kind, type, target});
    if (kind == 1) add_at(time, "label_links", {++last_id_, 7 - below(1 + below(4)), type, target});
  }

  void add_comments(int64_t project, std::string_view type, int64_t target, Window window) {
    for (uint64_t left = random_.below(4); left > 0; --left) {
      const int64_t note = ++last_id_;
      const Timestamp time = within(window);
      add_at(time, "notes", {note, type, target, 0});
      add_event(project, engineer_on(project), kCommented, "Note", note, time);
    }
  }

  void add_event(int64_t project, int64_t author, Action action, std::string_view type, int64_t target,
                 Timestamp time) {
    add_at(time, "events", {++last_id_, project, 0, author, action, type, target, "", time, time});
  }

  // Mostly of the project's team, in which some do more than others.
  int64_t engineer_on(int64_t project) {
    if (random_.chance(0.15)) return 1 + below(std::ssize(kEngineers));
    return team_of(project) * kTeamSize + 1 + below(2 + below(kTeamSize - 1));
  }

  int64_t below(int64_t bound) { return static_cast<int64_t>(random_.below(static_cast<uint64_t>(bound))); }
  Timestamp within(Window window) { return window.from + Duration(below(window.length().count())); }
  Timestamp working_hour(sys_days day) { return within({day + 7h, day + 16h}); }
  std::string sha() {
    const uint64_t bits = random_.next();
    return fmt::format("{:016x}{:016x}{:08x}", bits, Random(bits).next(), Random(~bits).next() >> 32);
  }

  Timestamp end_;
  std::vector<activity::Rows> rows_;
  Random random_{0};
  int64_t last_id_ = 0;
};

}  // namespace

std::vector<activity::Rows> engineering_activity(Timestamp end) { return Company(end).finish(); }

}  // namespace spanfold::demo
