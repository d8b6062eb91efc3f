#pragma once

#include "base/error.h"
#include "base/text.h"
#include "net/parameters.h"
#include "traces/span_query.h"

namespace spanfold::api {

inline TraceId trace_id_from(std::string_view text) {
  if (const std::optional<TraceId> id = parse_trace_reference(text)) return *id;
  fail(Fault::kInvalid, "{} is no trace id: give up to 32 hex digits, or a traceparent", excerpt(text));
}

// An hour, or all time for a question about named traces.
inline Duration default_window(const net::Parameters& parameters) {
  return parameters.peek("trace_id") ? net::kAllTime : std::chrono::hours(1);
}

// Reads the span filters.
inline traces::SpanQuery span_query(net::Parameters& parameters, Window window) {
  return traces::parse_span_query(window, parameters.terms(names_of(traces::span_keys())));
}

// Reads the window too.
inline traces::SpanQuery span_query(net::Parameters& parameters) {
  return span_query(parameters, parameters.window(default_window(parameters)));
}

}  // namespace spanfold::api
