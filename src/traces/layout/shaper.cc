#include "traces/layout/shaper.h"

#include <algorithm>

#include "base/hash.h"

namespace spanfold::traces {
namespace {

constexpr size_t kShapesOfOperation = 16;
constexpr size_t kShapesWithoutRepeat = 4;
constexpr size_t kResourcesOfService = 1024;
constexpr size_t kLongestSharedValue = 512;
constexpr size_t kMostOwnKeys = 128;

// Of one tenant and day. Past the first, a service's further names are one group; past the second, nothing is shared.
constexpr size_t kMostGroups = 2'000;
constexpr size_t kMostShapes = 50'000;
// Of all. Past either, it learns afresh.
constexpr size_t kMostRememberedGroups = 20'000;
constexpr size_t kMostRememberedShapes = 500'000;

template <typename... Fields>
uint64_t short_hash(const Fields&... fields) {
  return static_cast<uint64_t>(hash_fields(fields...));
}

}  // namespace

void Shaper::shape_span(const Tenant& tenant, store::Day day, std::string_view service, std::string_view name,
                        Attributes attributes, Shaped& shaped) {
  shape(tenant, day, short_hash('o', service, name), short_hash('s', service),
        {kShapesOfOperation, kShapesWithoutRepeat, kLongestSharedValue}, attributes, shaped);
}

void Shaper::shape_resource(const Tenant& tenant, store::Day day, std::string_view service, Attributes resource,
                            Shaped& shaped) {
  shape(tenant, day, short_hash('r', service), short_hash('r'), {kResourcesOfService, kResourcesOfService, SIZE_MAX},
        resource, shaped);
}

void Shaper::shape(const Tenant& tenant, store::Day day, uint64_t group, uint64_t wider_group, Group::Limits limits,
                   Attributes attributes, Shaped& shaped) {
  // Some senders have their keys in another order each time.
  shaped.own.assign(attributes.begin(), attributes.end());
  shaped.shared.clear();
  std::ranges::sort(shaped.own, {}, &Attribute::key);

  const std::lock_guard lock(mutex_);
  if (groups_ > kMostRememberedGroups || shapes_ > kMostRememberedShapes) {
    days_.clear();
    groups_ = shapes_ = 0;
  }
  Day& known = days_[{day, tenant}];
  const auto [place, is_new] =
      known.groups.try_emplace(known.groups.size() < kMostGroups || known.groups.contains(group) ? group : wider_group);
  groups_ += is_new ? 1 : 0;
  place->second.shape(tenant, limits, shaped);
  if (!known.shapes.insert(shaped.id).second) return;
  ++shapes_;
  if (known.shapes.size() > kMostShapes) place->second.open();
}

// It comes with all of its attributes in `own`.
void Shaper::Group::shape(const Tenant& tenant, Limits limits, Shaped& shaped) {
  while (true) {
    leave_unshareable(shaped.own, limits);
    shaped.id = short_hash(tenant.name(), own_keys_hash_, limits.shapes);
    for (const Attribute& attribute : shaped.own) {
      if (own_keys_->is_all || own_keys_->keys.contains(attribute.key)) continue;
      shaped.shared.push_back(attribute);
      shaped.id = short_hash(shaped.id, attribute.key, attribute.value.type, attribute.value.text);
    }
    const bool is_new = shapes_.insert(shaped.id).second;
    if (is_new) note(shaped.shared);
    has_repeat_ = has_repeat_ || !is_new;
    if (shapes_.size() <= (has_repeat_ ? limits.shapes : limits.shapes_without_repeat)) break;
    leave_most_varied();
    shaped.shared.clear();
  }

  auto shared = shaped.shared.begin();
  std::erase_if(shaped.own, [&](const Attribute& attribute) {
    const bool is_shared = shared != shaped.shared.end() && shared->key == attribute.key;
    shared += is_shared ? 1 : 0;
    return is_shared;
  });
  shaped.own_keys = own_keys_;
}

void Shaper::Group::open() { adopt({.is_all = true}); }

void Shaper::Group::leave_unshareable(Attributes attributes, Limits limits) {
  for (const auto& [key, value] : attributes) {
    const bool is_array = value.type == ValueType::kArray;
    const bool is_long = value.text.size() > limits.value_bytes;
    if (own_keys_->is_all || (!is_array && !is_long)) continue;
    const auto own = own_keys_->keys.find(key);
    if (own == own_keys_->keys.end() ? !is_long : own->second || !is_array) continue;
    OwnKeys more = *own_keys_;
    more.keys[std::string(key)] = is_array;
    adopt(std::move(more));
  }
}

void Shaper::Group::note(Attributes shared) {
  for (const auto& [key, value] : shared) {
    Variety& variety = varieties_[std::string(key)];
    const uint64_t hash = short_hash(value.type, value.text);
    if (std::ranges::find(variety.values, hash) == variety.values.end()) variety.values.push_back(hash);
    ++variety.shapes;
  }
}

void Shaper::Group::leave_most_varied() {
  // Being absent is one more value. A key that is nearly as varied would only cost another round of shapes.
  const auto count = [&](const auto& entry) {
    return entry.second.values.size() + (entry.second.shapes < shapes_.size() ? 1 : 0);
  };
  const size_t most = count(*std::ranges::max_element(varieties_, {}, count));
  OwnKeys more = *own_keys_;
  for (const auto& entry : varieties_) {
    if (count(entry) == most || count(entry) > std::max<size_t>(3, shapes_.size() / 3))
      more.keys.emplace(entry.first, false);
  }
  adopt(std::move(more));
}

void Shaper::Group::adopt(OwnKeys own_keys) {
  if (own_keys.keys.size() > kMostOwnKeys) own_keys = {.is_all = true};
  own_keys_hash_ = short_hash(own_keys.is_all);
  for (const auto& [key, is_array] : own_keys.keys) own_keys_hash_ = short_hash(own_keys_hash_, key, is_array);
  own_keys_ = std::make_shared<const OwnKeys>(std::move(own_keys));
  has_repeat_ = false;
  shapes_.clear();
  varieties_.clear();
}

}  // namespace spanfold::traces
