#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/span.h"
#include "store/reader.h"
#include "traces/span_filter.h"
#include "traces/trace_ranking.h"

namespace spanfold::traces {

// A row of the list. Its figures cover the whole trace, whatever the window and the filters.
struct ListedTrace {
  TraceId trace_id;
  Timestamp start;
  Duration duration{};
  uint64_t span_count = 0;
  uint64_t error_count = 0;
  uint64_t service_count = 0;
  // Of the earliest span without a parent, else of the earliest span.
  std::string root_service;
  std::string root_name;
  SpanStatus root_status = SpanStatus::kUnset;
  bool has_root = false;
};

struct TracePage {
  std::vector<ListedTrace> traces;
  std::optional<Rank> next;  // What to pass as `after`; absent on the last page.
};

// The traces with at least one span that passes the query.
TracePage list_traces(store::Reader& reader, const SpanQuery& query, const PageRequest& page);

}  // namespace spanfold::traces
