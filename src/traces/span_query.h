#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/time.h"
#include "query/filters.h"
#include "query/predicate.h"

namespace spanfold::traces {

// The keys that the facets always count.
inline constexpr auto kFacetKeys = std::to_array<std::string_view>(
    {"service", "name", "method", "http_status", "env", "namespace", "version", "kind", "error"});

// Every key that spans can be filtered by.
query::Vocabulary span_keys();

// The spans that a question is about.
struct SpanQuery {
  Window window;
  query::Predicate filter;
};

// Throws kInvalid for terms that make no sense for spans.
SpanQuery parse_span_query(Window window, const Terms& terms);

}  // namespace spanfold::traces
