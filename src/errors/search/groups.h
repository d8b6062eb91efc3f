#pragma once

#include <optional>
#include <vector>

#include "errors/search/group.h"
#include "errors/search/ranking.h"
#include "model/buckets.h"

namespace spanfold::errors {

struct GroupPage {
  std::vector<Group> groups;
  uint64_t total = 0;        // Of all pages.
  std::optional<Rank> next;  // The next page's `after`; absent on the last page.
};

// The groups that have a matching event. `buckets` are those of the search's window.
GroupPage list_groups(store::Reader& reader, const Search& search, const Buckets& buckets, const PageRequest& page);

// Throws kNotFound for a group without any event. Without a matching one its count is 0, and its newest event of all
// gives the message. A merged group gives the one that it is part of.
Group find_group(store::Reader& reader, const Search& search, const Buckets& buckets, Fingerprint fingerprint);

}  // namespace spanfold::errors
