#include "store/entry_cache.h"

#include "base/size.h"

namespace spanfold::store {

std::shared_ptr<const EntryCache::Entry> EntryCache::find(const Tenant& tenant, std::string_view id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find({tenant, std::string(id)});
  return found == entries_.end() ? nullptr : found->second;
}

void EntryCache::add(const Tenant& tenant, std::string_view id, std::shared_ptr<const Entry> entry) {
  constexpr size_t kMostBytes = 16 * kMiB;
  const std::lock_guard lock(mutex_);
  if (bytes_ > kMostBytes) {
    entries_.clear();
    bytes_ = 0;
  }
  for (const std::string& text : *entry) bytes_ += 2 * sizeof(std::string) + text.size();
  entries_[{tenant, std::string(id)}] = std::move(entry);
}

void EntryCache::clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
  bytes_ = 0;
}

}  // namespace spanfold::store
