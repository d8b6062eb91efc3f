#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "errors/search/group_view.h"

// What holds for a group over all its stored events.
namespace spanfold::errors {

// When a group was seen in one version of a service. The version may be the empty one.
struct Sighting {
  std::string service;
  std::string version;
  Timestamp first;
  Timestamp last;
  Timestamp first_arrival;  // The epoch for an event of format 5.
  // The greatest min(time, arrival) of its events. A regression needs it to follow the resolve.
  Timestamp last_confirmed;
};

// Each group's sightings are in the order of their first events; an unknown group is absent.
std::map<Fingerprint, std::vector<Sighting>> history_of(store::Reader& reader, const GroupView& view,
                                                        std::span<const Fingerprint> groups);
// The same for one group. Throws kNotFound if it has no event.
std::vector<Sighting> require_group(store::Reader& reader, const GroupView& view, Fingerprint group);

// Selects `grouped`, `first_seen` and `first_version` for every group.
Sql first_sightings(store::Reader& reader, const GroupView& view);

// When each version of a service had its first error.
std::map<std::string, Timestamp> first_errors_by_version(store::Reader& reader, std::string_view service);

}  // namespace spanfold::errors
