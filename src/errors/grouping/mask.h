#pragma once

#include <string>
#include <string_view>

namespace spanfold::errors {

// A message's wording without what varies from one occurrence to the next: its words, without punctuation, and one
// `*` for each run of values. `order 7f3a timed out after 1.5 s (status 504)` gives
// `order * timed out after * status 504`. Takes time linear in the message's length.
std::string mask(std::string_view message);

}  // namespace spanfold::errors
