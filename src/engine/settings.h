#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/size.h"
#include "base/time.h"
#include "engine/engine.h"

namespace spanfold::engine {

struct Limits {
  uint64_t memory = 2 * kGiB;  // For the whole process.
  Duration query_time = std::chrono::seconds(60);
};

using Settings = std::map<std::string, std::string>;

// The settings that every statement of a workload runs with.
Settings statement_settings(Workload workload, const Limits& limits);
// For every MergeTree table, on either engine. Without them a power cut can lose acknowledged rows.
Settings table_settings();

}  // namespace spanfold::engine
