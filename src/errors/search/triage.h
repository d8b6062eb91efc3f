#pragma once

#include <map>
#include <span>

#include "errors/search/group.h"
#include "store/reader.h"

namespace spanfold::errors {

// The groups that aren't open, with their states: those `among` the given ones, or all when none are given.
std::map<Fingerprint, State> triaged_groups(store::Reader& reader, std::span<const Fingerprint> among = {});

// `state` is one that is stored. Throws kNotFound for a group without events.
void set_state(store::Store& store, const Tenant& tenant, Fingerprint group, State state, Timestamp time = now());

[[noreturn]] void fail_unknown_group(Fingerprint group);

}  // namespace spanfold::errors
