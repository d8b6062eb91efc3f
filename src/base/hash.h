#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "base/ids.h"

namespace spanfold {

Uint128 hash128(std::string_view bytes);

// A 128-bit hash of a row's identifying fields: texts, and values without padding.
template <typename... Fields>
Uint128 hash_fields(const Fields&... fields) {
  thread_local std::string buffer;
  buffer.clear();
  const auto append_bytes = [](const auto& value) {
    static_assert(std::has_unique_object_representations_v<std::remove_cvref_t<decltype(value)>>);
    buffer.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const auto append = [&]<typename Field>(const Field& field) {
    if constexpr (std::is_convertible_v<Field, std::string_view>) {
      append_bytes(std::string_view(field).size());
      buffer.append(field);
    } else {
      append_bytes(field);
    }
  };
  (append(fields), ...);
  return hash128(buffer);
}

}  // namespace spanfold
