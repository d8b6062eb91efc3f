#pragma once

#include <cstdint>
#include <vector>

#include "api/routes.h"
#include "app/demo_feed.h"
#include "app/scheduler.h"

namespace spanfold::app {

inline constexpr std::string_view kConversionJob = "converting spans";

struct JobOptions {
  bool backfill = true;
};

// All that a server does unasked. `demo` may be null.
std::vector<Job> all_jobs(const api::Services& services, const JobOptions& options, DemoFeed* demo);

}  // namespace spanfold::app
