#pragma once

#include <optional>
#include <string_view>

#include "traces/analysis/facets.h"

// What a store holds, for someone who doesn't know yet what to ask.
namespace spanfold::traces {

// Attributes are suggested from this many of the window's newest spans, which bounds the cost.
inline constexpr size_t kSuggestionSample = 50'000;

// The filter keys, and the commonest values of one, that contain `typed` in any case.
ValueCounts suggest_keys(store::Reader& reader, Window window, std::string_view typed, size_t limit);
ValueCounts suggest_values(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                           size_t limit);

// The starts of the tenant's first and last span.
struct Extent {
  Timestamp first;
  Timestamp last;
};

std::optional<Extent> find_extent(store::Reader& reader);

}  // namespace spanfold::traces
