#pragma once

#include <compare>
#include <cstdint>

#include "base/ids.h"
#include "base/time.h"

namespace spanfold::traces {

// Lists descend by one of these, and then by id.
enum class Order {
  kStart,
  kDuration,
  kSpanDuration,  // Of a trace's longest matching span.
};

// A place in a list: the greater comes first.
struct Rank {
  int64_t nanos = 0;  // The start or the duration.
  TraceId trace_id;

  auto operator<=>(const Rank&) const = default;
};

inline Rank rank_of(TraceId trace_id, Timestamp start, Duration duration, Order order) {
  return {order == Order::kStart ? unix_nanos(start) : duration.count(), trace_id};
}

}  // namespace spanfold::traces
