#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "errors/sourcemaps/catalog.h"
#include "errors/sourcemaps/source.h"

namespace spanfold::errors {

// The source maps that ingest applies, of which the recently used are held in memory. Thread-safe.
class MapLibrary {
 public:
  MapLibrary(store::Store& store, uint64_t most_bytes) : store_(store), most_bytes_(most_bytes) {}

  bool has_any(const Tenant& tenant) { return !catalog_of(tenant)->maps.empty(); }
  // Null if the tenant has none for the script.
  std::shared_ptr<const LoadedMap> find(const Tenant& tenant, const Script& script);

  // Call it after a change of the tenant's maps. Other servers learn of one within seconds.
  void forget(const Tenant& tenant);

 private:
  struct CachedCatalog {
    std::vector<UploadedMap> maps;
    std::chrono::steady_clock::time_point read_at = std::chrono::steady_clock::now();
    std::map<std::string, const UploadedMap*> choices;  // By script; guarded by mutex_.
  };

  std::shared_ptr<CachedCatalog> catalog_of(const Tenant& tenant);
  std::shared_ptr<const LoadedMap> load(const Tenant& tenant, const UploadedMap& map);

  store::Store& store_;
  const uint64_t most_bytes_;

  std::mutex loading_mutex_;  // A burst of events parses a map once.
  std::mutex mutex_;
  std::map<Tenant, std::shared_ptr<CachedCatalog>> catalogs_;                   // Guarded by mutex_.
  std::list<std::pair<std::string, std::shared_ptr<const LoadedMap>>> loaded_;  // By hash, latest first; likewise.
};

}  // namespace spanfold::errors
