#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "model/span.h"

// The shop's services and the pods that run them. They are the same for every seed.
// Each pod is replaced twice a day by one with another name.
namespace spanfold::demo {

enum class Service {
  kFrontend,
  kCatalog,
  kSearch,
  kRecommendation,
  kCart,
  kCheckout,
  kPayment,
  kInventory,
  kShipping,
  kEmail,
};

inline constexpr size_t kServices = 10;
inline constexpr size_t kPods = 40;

enum class Runtime { kNode, kJava, kPython };

struct Pod {
  size_t index = 0;  // In `all_pods`.
  Service service{};
  bool next_version = false;  // It runs the release that is being rolled out.
  Origin origin;              // Without its name.

  // Counts its replacements.
  int64_t generation_at(Timestamp time) const;
  Origin origin_in(int64_t generation, Arena& arena) const;
};

std::string_view name_of(Service service);
Runtime runtime_of(Service service);

std::span<const Pod> all_pods();
// Never empty.
std::span<const Pod> pods_of(Service service, bool staging);

}  // namespace spanfold::demo
