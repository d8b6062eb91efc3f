#pragma once

#include <map>
#include <span>
#include <vector>

#include "errors/search/group.h"
#include "query/predicate.h"
#include "store/reader.h"

namespace spanfold::errors {

std::map<Fingerprint, Ownership> ownership_of(store::Reader& reader, std::span<const Fingerprint> groups);
void set_ownership(store::Store& store, const Tenant& tenant, Fingerprint group, const Ownership& ownership);

// The groups that have an assignee, for whom `test` holds if there is one.
std::vector<Fingerprint> assigned_groups(store::Reader& reader, const query::Test* test);

}  // namespace spanfold::errors
