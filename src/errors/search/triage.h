#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "errors/search/group.h"
#include "errors/search/group_view.h"

namespace spanfold::errors {

// The groups that aren't open, with their states: those `among` the given ones, or all when none are given.
std::map<Fingerprint, State> triaged_groups(store::Reader& reader, const GroupView& view,
                                            std::span<const Fingerprint> among = {});

// When each version of a service had its first span.
using FirstSpans = std::function<std::map<std::string, Timestamp>(std::string_view service)>;

// `state` is one that is stored. Throws kNotFound for a group without events.
void set_state(store::Store& store, const Tenant& tenant, Fingerprint group, State state, const FirstSpans& first_spans,
               Timestamp time = now());

}  // namespace spanfold::errors
