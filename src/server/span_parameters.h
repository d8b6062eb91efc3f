#pragma once

#include "base/error.h"
#include "base/text.h"
#include "server/parameters.h"
#include "traces/span_filter.h"

namespace spanfold::server {

inline TraceId trace_id_from(std::string_view text) {
  if (const std::optional<TraceId> id = parse_trace_reference(text)) return *id;
  fail(Fault::kInvalid, "{} is no trace id: give up to 32 hex digits, or a traceparent", excerpt(text));
}

// An hour, or all time for a question about named traces.
inline Duration default_span_window(const Parameters& parameters) {
  return parameters.peek("trace_id") ? kAllTime : std::chrono::hours(1);
}

// Reads the window and the span filters.
inline traces::SpanQuery span_query(Parameters& parameters) {
  return {parameters.window(default_span_window(parameters)), parameters.terms(traces::kFilterKeys)};
}

}  // namespace spanfold::server
