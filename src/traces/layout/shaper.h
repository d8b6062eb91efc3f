#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>
#include <boost/unordered_map.hpp>

#include "model/attribute.h"
#include "model/tenant.h"
#include "store/day.h"

namespace spanfold::traces {

// The keys that a shape leaves to each of its spans.
struct OwnKeys {
  std::map<std::string, bool, std::less<>> keys;  // Each with whether it has been an array.
  bool is_all = false;                            // Whatever key comes.
};

// A list of attributes in two parts, each sorted by key.
struct Shaped {
  uint64_t id = 0;  // A hash of the tenant, `shared` and `own_keys`.
  std::vector<Attribute> shared;
  std::vector<Attribute> own;
  std::shared_ptr<const OwnKeys> own_keys;
};

// Learns which attributes the spans of an operation have in common, and likewise the resources of a service.
//
// Such a group may have only so many shapes a day. When it would need more, the keys with the most values become own
// ones. That is only an optimisation: each shape says which keys it leaves, so any mix of them gives the same answers.
// It keeps keys and hashes, never a value. Thread-safe.
class Shaper {
 public:
  // `shaped` is given for its buffers.
  void shape_span(const Tenant& tenant, store::Day day, std::string_view service, std::string_view name,
                  Attributes attributes, Shaped& shaped);
  void shape_resource(const Tenant& tenant, store::Day day, std::string_view service, Attributes resource,
                      Shaped& shaped);

 private:
  class Group {
   public:
    struct Limits {
      size_t shapes;
      size_t shapes_without_repeat;  // Spares making all the others where some value is new each time.
      size_t value_bytes;
    };

    void shape(const Tenant& tenant, Limits limits, Shaped& shaped);
    void open();

   private:
    struct Variety {
      std::vector<uint64_t> values;  // Hashes.
      size_t shapes = 0;             // That have the key.
    };

    void leave_unshareable(Attributes attributes, Limits limits);
    void note(Attributes shared);
    void leave_most_varied();
    void adopt(OwnKeys own_keys);

    std::shared_ptr<const OwnKeys> own_keys_ = std::make_shared<OwnKeys>();
    uint64_t own_keys_hash_ = 0;
    bool has_repeat_ = false;
    boost::unordered_flat_set<uint64_t> shapes_;
    std::map<std::string, Variety, std::less<>> varieties_;
  };

  // One tenant's.
  struct Day {
    boost::unordered_map<uint64_t, Group> groups;
    boost::unordered_flat_set<uint64_t> shapes;
  };

  void shape(const Tenant& tenant, store::Day day, uint64_t group, uint64_t wider_group, Group::Limits limits,
             Attributes attributes, Shaped& shaped);

  std::mutex mutex_;
  std::map<std::pair<store::Day, Tenant>, Day> days_;  // Guarded by mutex_.
  size_t groups_ = 0;                                  // Guarded by mutex_.
  size_t shapes_ = 0;                                  // Guarded by mutex_.
};

}  // namespace spanfold::traces
