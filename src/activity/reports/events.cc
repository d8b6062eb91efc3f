#include "activity/reports/events.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "activity/layout/tables.h"

namespace spanfold::activity {
namespace {

engine::Params window_params(Window window) {
  return engine::Params()
      .set("from", window.from)
      .set("to", window.to)
      .set("first_month", month_of(window.from))
      .set("last_month", month_of(std::max(window.from, window.to - Duration(1))));
}

// Months that lie wholly inside the window need no look at their times, which are the most expensive column.
// The kinds from 2 to 8 are those of kContributionNames.
constexpr std::string_view kContributions = R"(
    WITH @event_in_scope AND @target_issue_is_visible AS wanted,
         month BETWEEN {first_month:UInt16} AND {last_month:UInt16}
             AND created_at >= {from:Int64} AND created_at < {to:Int64} AS in_window,
         month > {first_month:UInt16} AND month < {last_month:UInt16} AS in_whole_month
    SELECT author_id, countResample(2, 9, 1)(toInt8(kind)) AS counts
    FROM (
        SELECT author_id, kind FROM @events(wanted AND NOT fingerprinted AND in_whole_month)
        UNION ALL
        SELECT author_id, kind FROM @events(wanted AND NOT fingerprinted AND in_window AND NOT in_whole_month)
        UNION ALL
        SELECT author_id, kind FROM @events(wanted AND fingerprinted AND in_window)
        ORDER BY created_at, id LIMIT 1 BY replaceOne(target_type, 'WorkItem', 'Issue'), target_id, action, fingerprint)
    GROUP BY author_id HAVING arraySum(counts) > 0
    ORDER BY arraySum(counts) DESC, author_id)";

// Begins a query over some users' events, which are then those for which `shown` holds. It reads only the months of a
// slice of the window, except in the search for repeats.
constexpr std::string_view kUsersEvents = R"(
    WITH month BETWEEN {slice_first:UInt16} AND {slice_last:UInt16} AS in_slice,
         @event_in_scope AND author_id IN {users:Array(Int64)} AND (in_slice OR fingerprinted)
             AND month BETWEEN {first_month:UInt16} AND {last_month:UInt16}
             AND created_at >= {from:Int64} AND created_at < {to:Int64} AS wanted,
         comments AS (SELECT project_id AS place, target_id AS note FROM @event_versions(wanted AND endsWith(target_type, 'Note'))),
         wanted_notes AS (SELECT note FROM comments),
         wanted AND @target_issue_is_visible AND @target_note_is_visible AS visible,
         visible AND in_slice AND (NOT fingerprinted OR id IN (
             SELECT argMin(id, (created_at, id)) FROM @events(visible AND fingerprinted)
             GROUP BY replaceOne(target_type, 'WorkItem', 'Issue'), target_id, action, fingerprint)) AS shown
)";

// These read a granule or two from each of many parts, so handing work to other threads costs more than it saves.
constexpr std::string_view kPointReads = R"(
    SETTINGS max_threads = 1, do_not_merge_across_partitions_select_final = 1)";

constexpr std::string_view kOnCalendar =
    "(kind != 'other' OR (target_type = 'DesignManagement::Design' AND action IN (1, 2, 10)))";

}  // namespace

std::vector<Contributor> contributions(View& view, const Subject& subject, Window window) {
  std::vector<int64_t> users;
  std::vector<Contributor> contributors;
  view.select(view.resolve(subject), kContributions, window_params(window),
              [&](int64_t user, std::vector<uint64_t> counts) {
                users.push_back(user);
                contributors.push_back({.id = user, .counts = std::move(counts)});
              });

  auto usernames = view.usernames(users);
  for (Contributor& contributor : contributors) contributor.username = usernames[contributor.id];
  return contributors;
}

std::vector<CalendarDay> calendar(View& view, int64_t user, const Zone& zone, Timestamp to) {
  constexpr int kDays = 365;
  const std::chrono::sys_days first_day = zone.day_of(to - Duration(1)) - std::chrono::days(kDays - 1);
  const Window window{std::max(zone.start_of(first_day), kEarliest), to};

  const Scope scope = view.resolve({});
  std::array<uint64_t, kDays> counts{};
  bool may_repeat = false;
  const auto count = [&](std::string_view condition) {
    counts = {};
    view.select(
        scope,
        fmt::format("{} SELECT created_at, fingerprinted FROM @events({} AND {}) {}", kUsersEvents, condition,
                    kOnCalendar, kPointReads),
        window_params(window).set("users", std::array{user}).set("slice_first", 0).set("slice_last", month_of(to)),
        [&](Timestamp time, bool fingerprinted) {
          ++counts[std::clamp<int64_t>((zone.day_of(time) - first_day).count(), 0, kDays - 1)];
          may_repeat |= fingerprinted;
        });
  };
  // The kinds that count here seldom have a fingerprint, which spares the search for repeats.
  if (!view.with_open_profile({user}).empty()) count("visible");
  if (may_repeat) count("shown");

  std::vector<CalendarDay> days;
  days.reserve(kDays);
  for (int i = 0; i < kDays; ++i) days.push_back({first_day + std::chrono::days(i), counts[i]});
  return days;
}

void feed(View& view, const std::vector<int64_t>& users, Page<Event>& page) {
  const std::string text = fmt::format("{}{}{}", kUsersEvents, R"(
      SELECT id, created_at, author_id, project_id, group_id, action, target_type, target_id
      FROM @events(shown AND (created_at, id) < ({last_time:Int64}, {last_id:Int64}))
      ORDER BY created_at DESC, id DESC LIMIT {limit:UInt64})",
                                       kPointReads);
  auto usernames = view.usernames(users);
  const auto add = [&](int64_t id, Timestamp time, int64_t author, int64_t project, int64_t group, int16_t action,
                       std::string_view target_type, int64_t target) {
    page.add({id, time, author, usernames[author], project, view.directory().project_path(project), group, action,
              std::string(target_type), target});
  };

  // The last weeks mostly fill the page. Failing that it reads a year, and only then all the rest.
  const Scope scope = view.resolve({});
  const std::vector<int64_t> shown = view.with_open_profile(users);
  const int recent = month_of(std::min(page.latest(), now()));
  int last = month_of(page.latest());
  for (const int first : {std::max(recent - 1, 0), std::max(recent - 12, 0), 0}) {
    if (page.next() || last < month_of(page.window().from)) return;
    view.select(
        scope, text,
        page.bind(window_params(page.window()).set("users", shown).set("slice_first", first).set("slice_last", last)),
        add);
    last = first - 1;
  }
}

}  // namespace spanfold::activity
