#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "store/reader.h"
#include "traces/span_filter.h"
#include "traces/trace_summary.h"

namespace spanfold::traces {

// Lists descend by either, and then by id.
enum class Order { kStart, kDuration };

// A trace's place in a list: the greater comes first.
struct Rank {
  int64_t nanos = 0;  // The start or the duration.
  TraceId trace_id;

  auto operator<=>(const Rank&) const = default;
};

inline Rank rank_of(const Placement& trace, Order order) {
  return {order == Order::kStart ? unix_nanos(trace.start) : trace.duration.count(), trace.trace_id};
}

// Where one way to a page gives over to another. They change its cost, never its rows.
struct Thresholds {
  // Past this many lookups by id, one pass over the summary is cheaper.
  size_t lookups = 50'000;
  // Past this many matching spans, the set of their trace ids may not fit in a query's memory.
  uint64_t spans_for_a_set = 2'000'000;
};

struct PageRequest {
  Order order = Order::kStart;
  size_t limit = 100;
  std::optional<Rank> after;
  Duration min_duration{};  // Of the whole trace.
  Thresholds thresholds;
};

// The first step of the list: which traces make the page, in order. It is exact for any window and filter.
std::vector<Placement> rank_traces(store::Reader& reader, const SpanQuery& query, const PageRequest& page);

}  // namespace spanfold::traces
