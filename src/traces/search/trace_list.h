#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "store/reader.h"
#include "traces/search/listed_trace.h"
#include "traces/search/rank.h"
#include "traces/span_filter.h"

namespace spanfold::traces {

// Where one way to a page gives over to another. They change its cost, never its rows.
struct Thresholds {
  // Past this many lookups by id, one pass over the summary is cheaper.
  size_t lookups = 50'000;
  // So many spans are scanned quickly, and the set of their trace ids fits in a query's memory.
  uint64_t few_spans = 2'000'000;
};

struct PageRequest {
  Order order = Order::kStart;
  size_t limit = 100;
  std::optional<Rank> after;
  Duration min_duration{};  // Of the whole trace.
  Thresholds thresholds;
};

struct TracePage {
  std::vector<ListedTrace> traces;
  std::optional<Rank> next;  // What to pass as `after`; absent on the last page.
};

// The traces with at least one span that passes the query. It is exact for any window and filter.
TracePage list_traces(store::Reader& reader, const SpanQuery& whole_query, const PageRequest& page);

}  // namespace spanfold::traces
