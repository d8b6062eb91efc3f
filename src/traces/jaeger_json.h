#pragma once

#include <span>

#include "base/json.h"
#include "traces/stored_spans.h"

namespace spanfold::traces {

// One trace as Jaeger's query API gives it. Takes at least one span, sorted by `precedes`.
// Its readers need a tree, so a span whose id is taken gets a new one, and a cycle is cut.
json::object to_jaeger_json(std::span<const StoredSpan> spans);

}  // namespace spanfold::traces
