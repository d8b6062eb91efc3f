#pragma once

#include <array>
#include <chrono>
#include <string>
#include <vector>

#include "activity/reports/page.h"
#include "activity/reports/periods.h"
#include "activity/reports/view.h"

// The queries over events. An id of 0 and an empty text stand for none.
namespace spanfold::activity {

inline constexpr std::array<std::string_view, 7> kContributionNames{"pushes",
                                                                    "issues_created",
                                                                    "issues_closed",
                                                                    "merge_requests_created",
                                                                    "merge_requests_merged",
                                                                    "merge_requests_closed",
                                                                    "merge_requests_approved"};

struct Contributor {
  int64_t id = 0;
  std::string username;
  std::vector<uint64_t> counts;  // One for each of kContributionNames.
};

// By total descending, then by user.
std::vector<Contributor> contributions(View& view, const Subject& subject, Window window);

struct CalendarDay {
  std::chrono::sys_days date;
  uint64_t count = 0;
};

// The 365 days in `zone` that end with the one that holds the last instant before `to`.
std::vector<CalendarDay> calendar(View& view, int64_t user, const Zone& zone, Timestamp to);

struct Event {
  int64_t id = 0;
  Timestamp time;
  int64_t author_id = 0;
  std::string username;
  int64_t project_id = 0;
  std::string project;
  int64_t group_id = 0;
  int16_t action = 0;
  std::string target_type;
  int64_t target_id = 0;
};

void feed(View& view, const std::vector<int64_t>& users, Page<Event>& page);

}  // namespace spanfold::activity
