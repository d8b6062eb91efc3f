#pragma once

#include <span>
#include <string>
#include <vector>

#include "traces/layout/stored_spans.h"

namespace spanfold::traces {

// The spans in which each word occurs, in any case, in something that they show. An attribute reads as `key=value`.
std::vector<SpanId> find_words(std::span<const StoredSpan> spans, const std::string& words);

}  // namespace spanfold::traces
