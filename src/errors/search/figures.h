#pragma once

#include <map>

#include "errors/search/group.h"
#include "errors/search/search.h"
#include "model/buckets.h"

namespace spanfold::errors {

using GroupsByFingerprint = std::map<Fingerprint, Group>;

// Throws kInvalid if the histograms of so many groups are too much for one reply.
void check_histograms(size_t groups, const Buckets& buckets);

// The second pass: the figures of a few groups. A group without a matching event is absent.
GroupsByFingerprint figures_of(store::Reader& reader, const Search& search, const Buckets& buckets,
                               std::span<const Fingerprint> fingerprints);

// Fills in each group's type, message and service from its matching event at `last_seen`.
void describe_newest(store::Reader& reader, const Search& search, GroupsByFingerprint& groups);

}  // namespace spanfold::errors
