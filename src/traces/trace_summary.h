#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "store/reader.h"
#include "traces/tick.h"

namespace spanfold::traces {

// Where a trace's spans are stored.
struct Placement {
  TraceId trace_id;
  std::vector<Tick> ticks;
};

// Looks traces up in the summary. Unknown ones are left out. Ids and ticks ascend.
std::vector<Placement> locate(store::Reader& reader, std::span<const TraceId> ids);

// The condition for exactly the spans of these traces, which the primary key can follow.
std::string spans_of(std::span<const Placement> traces, engine::Params& params);

// Ends a statement about a few known traces. It reads so little that threads and cleverer plans only add to its time.
inline constexpr std::string_view kPointRead =
    "SETTINGS max_threads = 1, optimize_move_to_prewhere = 0, query_plan_optimize_lazy_materialization = 0";

// A table of (tenant, trace_id, tick, first_start, last_end), with any number of rows for a trace: the rollup,
// and raw rows as far as it is switched off or incomplete.
std::string summary_table(store::Reader& reader, engine::Params& params);

}  // namespace spanfold::traces
