#pragma once

#include <cstddef>

#include "base/time.h"
#include "model/error_event.h"

namespace spanfold::demo {

// Adds what the shop's pages report from shoppers' browsers in `window`, as a Sentry SDK would: a handful of faults,
// in each browser's own words. The same arguments give the same events.
void generate_browser_errors(Window window, size_t events, ErrorSink& sink);

}  // namespace spanfold::demo
