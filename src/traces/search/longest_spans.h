#pragma once

#include <vector>

#include "traces/search/trace_list.h"

namespace spanfold::traces {

// The first `page.limit` traces by their longest matching span.
std::vector<ListedTrace> rank_by_longest_span(store::Reader& reader, const SpanQuery& query, const PageRequest& page);

}  // namespace spanfold::traces
