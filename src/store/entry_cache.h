#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model/tenant.h"

namespace spanfold::store {

// The dictionary entries that were read lately. An entry never changes, so none is ever stale, and one that was erased
// on another server can't be reached: no row refers to it. Thread-safe.
class EntryCache {
 public:
  using Entry = std::vector<std::string>;

  // Null when it isn't here.
  std::shared_ptr<const Entry> find(const Tenant& tenant, std::string_view id);
  void add(const Tenant& tenant, std::string_view id, std::shared_ptr<const Entry> entry);
  void clear();

 private:
  std::mutex mutex_;
  std::map<std::pair<Tenant, std::string>, std::shared_ptr<const Entry>> entries_;  // Guarded by mutex_.
  size_t bytes_ = 0;                                                                // Guarded by mutex_.
};

}  // namespace spanfold::store
