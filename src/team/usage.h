#pragma once

#include <map>
#include <string>
#include <utility>

#include "store/reader.h"

namespace spanfold::team {

struct Usage {
  uint64_t spans = 0;
  uint64_t errors = 0;  // Every stored report, echoes too.
  uint64_t logs = 0;
  uint64_t bytes = 0;  // Estimated from the tenant's own rows.

  Usage& operator+=(const Usage& other);
};

// By day in UTC, and service.
using UsageByDay = std::map<std::pair<store::Day, std::string>, Usage>;

UsageByDay read_usage(store::Reader& reader, Window window);

}  // namespace spanfold::team
