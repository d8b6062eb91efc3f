#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/time.h"
#include "query/filters.h"
#include "query/predicate.h"

namespace spanfold::traces {

// The keys that every span has a value for, which the rollups are grouped by.
inline constexpr auto kColumnKeys = std::to_array<std::string_view>(
    {"service", "name", "method", "http_status", "env", "namespace", "version", "kind", "error", "status", "root"});
// Those that the facets count.
inline constexpr std::span<const std::string_view> kFacetKeys = std::span(kColumnKeys).first(9);

bool is_column_key(std::string_view key);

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
