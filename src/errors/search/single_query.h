#pragma once

#include "errors/search/figures.h"
#include "errors/search/ranking.h"

namespace spanfold::errors {

// The plain way, which the two passes are checked and measured against: every figure of every group in one query,
// and only then the page.
std::pair<Ranking, GroupsByFingerprint> rank_in_one_query(store::Reader& reader, const Search& search,
                                                          const Buckets& buckets, const PageRequest& page);

}  // namespace spanfold::errors
