#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "errors/grouping/fingerprint.h"
#include "store/reader.h"

namespace spanfold::errors {

// When a group was seen in one version, which may be the empty one.
struct Sighting {
  std::string version;
  Timestamp first;
  Timestamp last;
};

// Over all stored events. Each group's versions are in the order of their first events; an unknown group is absent.
std::map<Fingerprint, std::vector<Sighting>> history_of(store::Reader& reader, std::span<const Fingerprint> groups);

}  // namespace spanfold::errors
