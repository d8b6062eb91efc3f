#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "errors/search/search.h"

namespace spanfold::errors {

enum class Sort { kLastSeen, kCount, kUsers, kFirstSeen };

// A group's place in a list: by `key` descending, then by fingerprint ascending.
struct Rank {
  uint64_t key = 0;  // Nanoseconds since the epoch, events or users.
  Fingerprint fingerprint;
};

struct PageRequest {
  Sort sort = Sort::kLastSeen;
  size_t limit = 20;
  std::optional<Rank> after;
};

struct Ranking {
  std::vector<Rank> ranks;  // One more than the page holds, if there are that many.
  uint64_t total = 0;       // Of all pages.
};

// The first pass: which groups are on the page. It reads no text.
Ranking rank_groups(store::Reader& reader, const Search& search, const PageRequest& page);

}  // namespace spanfold::errors
