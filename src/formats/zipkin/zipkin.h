#pragma once

#include <string_view>

#include "base/counters.h"
#include "model/span.h"

namespace spanfold::formats {

// Reads the body of Zipkin's `POST /api/v2/spans`: a JSON array of spans. Throws kInvalid for anything else.
void decode_zipkin(std::string_view body, SpanSink& sink, Tally& tally);

}  // namespace spanfold::formats
