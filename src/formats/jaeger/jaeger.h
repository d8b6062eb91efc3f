#pragma once

#include "formats/json_reading.h"

namespace spanfold::formats {

// Reads one trace as Jaeger's query API and its pages give it: `{traceID, spans, processes}`.
void read_jaeger_trace(Element trace, SpanSink& sink, Tally& tally);
// Reads one span that holds its own `process`, as Jaeger's stores keep it.
void read_jaeger_span(Element span, SpanSink& sink, Tally& tally);

}  // namespace spanfold::formats
