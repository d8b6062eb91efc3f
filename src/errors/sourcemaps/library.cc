#include "errors/sourcemaps/library.h"

#include <algorithm>

#include <fmt/format.h>

#include "errors/sourcemaps/files.h"
#include "store/store.h"

namespace spanfold::errors {

using namespace std::chrono_literals;

std::shared_ptr<const LoadedMap> MapLibrary::find(const Tenant& tenant, const Script& script) {
  constexpr size_t kMostChoices = 10'000;
  const std::shared_ptr<Shelf> shelf = shelf_of(tenant);
  std::unique_lock lock(mutex_);
  if (shelf->choices.size() == kMostChoices) shelf->choices.clear();
  const auto [choice, is_new] =
      shelf->choices.try_emplace(fmt::format("{}\n{}\n{}", script.address, script.release, script.debug_id));
  if (is_new) choice->second = choose_map(shelf->maps, script);
  if (choice->second == nullptr) return nullptr;
  UploadedMap map = *choice->second;
  lock.unlock();

  if (is_new && now() - map.used > 24h) {
    map.used = now();
    list_maps(store_, tenant, {&map, 1});
  }
  return load(tenant, map);
}

void MapLibrary::forget(const Tenant& tenant) {
  const std::scoped_lock lock(loading_mutex_, mutex_);
  shelves_.erase(tenant);
}

std::shared_ptr<MapLibrary::Shelf> MapLibrary::shelf_of(const Tenant& tenant) {
  const auto current = [&]() -> std::shared_ptr<Shelf> {
    const std::scoped_lock lock(mutex_);
    const auto found = shelves_.find(tenant);
    const Duration term = store_.is_shared() ? 3s : 10min;
    return found != shelves_.end() && std::chrono::steady_clock::now() - found->second->read_at < term ? found->second
                                                                                                       : nullptr;
  };
  if (auto shelf = current()) return shelf;
  const std::scoped_lock loading(loading_mutex_);
  if (auto shelf = current()) return shelf;
  store::Reader reader(store_, tenant, {.workload = engine::Workload::kIngest});
  const auto shelf = std::make_shared<Shelf>(Shelf{maps_of(reader)});
  const std::scoped_lock lock(mutex_);
  return shelves_[tenant] = shelf;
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
