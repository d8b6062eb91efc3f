#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/span.h"
#include "store/reader.h"
#include "traces/layout/trace_summary.h"
#include "traces/search/rank.h"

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
  std::vector<Tick> ticks;  // Where its spans are stored.

  // The longest of the spans that it was asked for by, and of equals the one with the greatest id.
  SpanId span_id;
  Duration span_duration{};

  Rank rank(Order order) const {
    return rank_of(trace_id, start, order == Order::kSpanDuration ? span_duration : duration, order);
  }
};

// Works the rows out from the spans, for those of `traces` that have a span which meets `condition`. In any order.
std::vector<ListedTrace> describe_traces(store::Reader& reader, std::span<const Placement> traces,
                                         const Sql& condition = sql("true"));

}  // namespace spanfold::traces
