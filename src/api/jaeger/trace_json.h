#pragma once

#include <span>

#include "base/json_fwd.h"
#include "traces/layout/stored_spans.h"

namespace spanfold::api {

// One trace as Jaeger's query API gives it. Takes at least one span, sorted by `precedes`.
// Its readers need a tree, so a span whose id is taken gets a new one, and a cycle is cut.
json::object to_jaeger_json(std::span<const traces::StoredSpan> spans);

}  // namespace spanfold::api
