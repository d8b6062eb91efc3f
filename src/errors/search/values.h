#pragma once

#include <string_view>
#include <vector>

#include "errors/search/group.h"
#include "errors/search/search.h"

namespace spanfold::errors {

// For a search box: the commonest values of a filter key that contain `typed`, in any case. Without a key, the
// attributes' keys, as `attr.KEY`. The counts are of a sample of the window's events.
std::vector<ValueCount> suggest(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                                size_t limit);

// The commonest values of a field among a group's matching events, with exact counts.
std::vector<ValueCount> spread_of(store::Reader& reader, const Search& search, Fingerprint group,
                                  const query::Field& field, size_t limit);

}  // namespace spanfold::errors
