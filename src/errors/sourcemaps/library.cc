#include "errors/sourcemaps/library.h"

#include <algorithm>

#include <fmt/format.h>

#include "errors/sourcemaps/files.h"
#include "store/store.h"

namespace spanfold::errors {

using namespace std::chrono_literals;

std::shared_ptr<const LoadedMap> MapLibrary::find(const Tenant& tenant, const Script& script) {
  constexpr size_t kMostChoices = 10'000;
  const std::shared_ptr<CachedCatalog> catalog = catalog_of(tenant);
  std::unique_lock lock(mutex_);
  if (catalog->choices.size() == kMostChoices) catalog->choices.clear();
  const auto [choice, is_new] =
      catalog->choices.try_emplace(fmt::format("{}\n{}\n{}", script.address, script.release, script.debug_id));
  if (is_new) choice->second = choose_map(catalog->maps, script);
  if (choice->second == nullptr) return nullptr;
  UploadedMap map = *choice->second;
  lock.unlock();

  if (is_new && now() - map.used > 24h) note_use(store_, tenant, map.id());
  return load(tenant, map);
}

void MapLibrary::forget(const Tenant& tenant) {
  const std::scoped_lock lock(loading_mutex_, mutex_);
  catalogs_.erase(tenant);
}

std::shared_ptr<MapLibrary::CachedCatalog> MapLibrary::catalog_of(const Tenant& tenant) {
  const auto current = [&]() -> std::shared_ptr<CachedCatalog> {
    const std::scoped_lock lock(mutex_);
    const auto found = catalogs_.find(tenant);
    const Duration term = store_.is_shared() ? 3s : 10min;
    return found != catalogs_.end() && std::chrono::steady_clock::now() - found->second->read_at < term ? found->second
                                                                                                        : nullptr;
  };
  if (auto catalog = current()) return catalog;
  const std::scoped_lock loading(loading_mutex_);
  if (auto catalog = current()) return catalog;
  store::Reader reader(store_, tenant, {.workload = engine::Workload::kIngest});
  const auto catalog = std::make_shared<CachedCatalog>(CachedCatalog{maps_of(reader)});
  const std::scoped_lock lock(mutex_);
  return catalogs_[tenant] = catalog;
}

// Equal hashes mean equal contents only for honest uploads, so tenants share nothing.
std::shared_ptr<const LoadedMap> MapLibrary::load(const Tenant& tenant, const UploadedMap& map) {
  const std::string key = map.hash + tenant.name();
  const auto held = [&]() -> std::shared_ptr<const LoadedMap> {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(loaded_, [&](const auto& entry) { return entry.first == key; });
    if (found == loaded_.end()) return nullptr;
    loaded_.splice(loaded_.begin(), loaded_, found);
    return found->second;
  };
  if (auto found = held()) return found;
  const std::scoped_lock loading(loading_mutex_);
  if (auto found = held()) return found;
  store::Reader reader(store_, tenant, {.workload = engine::Workload::kIngest});
  const std::optional<std::string> content = read_stored_file(reader, map.hash);
  if (!content) return nullptr;
  const auto parsed = std::make_shared<const LoadedMap>(*content);

  const std::scoped_lock lock(mutex_);
  uint64_t bytes = parsed->bytes();
  std::erase_if(loaded_, [&](const auto& entry) { return (bytes += entry.second->bytes()) > most_bytes_; });
  return loaded_.emplace_front(key, parsed).second;
}

}  // namespace spanfold::errors
