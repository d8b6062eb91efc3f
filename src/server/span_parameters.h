#pragma once

#include "server/parameters.h"
#include "traces/span_filter.h"

namespace spanfold::server {

// An hour, or all time for a question about named traces.
inline Duration default_span_window(const Parameters& parameters) {
  return parameters.peek("trace_id") ? kAllTime : std::chrono::hours(1);
}

// Reads the window and the span filters.
inline traces::SpanQuery span_query(Parameters& parameters) {
  return {parameters.window(default_span_window(parameters)), parameters.terms(traces::kFilterKeys)};
}

}  // namespace spanfold::server
