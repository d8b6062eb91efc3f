#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "traces/graph/trace_tree.h"

namespace spanfold::traces {

// The attributes that the clocks go by.
inline constexpr std::array<std::string_view, 3> kClockAttributes{"logical_clock", "process.pid", "thread.id"};

// A Lamport clock for each span. It is the sender's, if every span has the integer attribute `logical_clock`.
// Otherwise it is 1 + the greater of the parent's and that of the previous span on the same thread, as far as
// that forms no cycle.
std::vector<int64_t> logical_clocks(std::span<const StoredSpan> spans, const Tree& tree);
// The second kind whatever the sender says, which always puts parents first.
std::vector<int64_t> derived_clocks(std::span<const StoredSpan> spans, const Tree& tree);

}  // namespace spanfold::traces
