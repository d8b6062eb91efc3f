#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include "errors/grouping/fingerprint.h"
#include "store/reader.h"

namespace spanfold::errors {

// Keeps groups whole across the upgrade from format 5. Where today's rules give all the events of a group of format 5
// one other fingerprint, events with that fingerprint go on joining the old group. Thread-safe once it is made.
class Heirs {
 public:
  Heirs() = default;
  // The first time, this reads a sample of each old group's events.
  explicit Heirs(store::Store& store);

  // The group that an event with this fingerprint belongs to.
  Fingerprint group_of(const Tenant& tenant, Fingerprint computed) const;
  // Whether a group is new only in name, since its events were once part of another.
  bool was_split_off(const Tenant& tenant, Fingerprint group) const;

 private:
  std::map<Tenant, std::unordered_map<uint64_t, uint64_t>> old_fingerprints_;
};

}  // namespace spanfold::errors
