#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace spanfold {

// Backs the views of one decoded item. The first 16 KiB cost no allocation, and `reset` makes them free again.
class Arena {
 public:
  // The copies are valid until `reset`.
  template <typename T>
    requires std::is_trivially_destructible_v<T>
  std::span<const T> copy(std::span<const T> items) {
    if (items.empty()) return {};
    auto* place = static_cast<T*>(memory_.allocate(items.size_bytes(), alignof(T)));
    return {place, std::uninitialized_copy(items.begin(), items.end(), place)};
  }

  std::string_view copy(std::string_view text) {
    const auto copied = copy(std::span(text));
    return {copied.data(), copied.size()};
  }

  void reset() { memory_.release(); }

 private:
  std::array<std::byte, 16384> first_;
  std::pmr::monotonic_buffer_resource memory_{first_.data(), first_.size()};
};

}  // namespace spanfold
