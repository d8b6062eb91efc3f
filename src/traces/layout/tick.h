#pragma once

#include <chrono>
#include <cstdint>

#include "base/time.h"

namespace spanfold::traces {

// Ten seconds since the epoch. The span table is sorted by tick and then by trace, so a page of the list reads only
// the last few seconds of its window, and most traces still lie in one place.
using Tick = uint32_t;
inline constexpr std::chrono::seconds kTickLength(10);

constexpr Tick tick_of(Timestamp time) { return static_cast<Tick>(time.time_since_epoch() / kTickLength); }
constexpr Timestamp start_of_tick(Tick tick) { return Timestamp(kTickLength * tick); }

}  // namespace spanfold::traces
