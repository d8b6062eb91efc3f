#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>

#include "net/parameters.h"

namespace spanfold::net {

// Reads `from`, `to`, `limit` and `cursor`. A cursor pins the first page's window and `sort`, and holds the last
// row's sort key: numbers, times and ids.
//
//   const Paging paging(request.parameters);
//   const auto after = paging.after<Timestamp, TraceId>();
//   ...
//   reply["next_cursor"] = paging.cursor(last.start, last.trace_id);
class Paging {
 public:
  static constexpr size_t kLargestLimit = 10'000;

  explicit Paging(Parameters& parameters, Duration default_length = std::chrono::hours(1), size_t default_limit = 100);

  const Window& window() const { return window_; }
  size_t limit() const { return limit_; }

  // Absent on the first page.
  template <typename... Fields>
  std::optional<std::tuple<Fields...>> after() const {
    if (!key_) return std::nullopt;
    if (key_->size() != (sizeof(Fields) + ...)) refuse_cursor();
    const char* next = key_->data();
    return std::tuple<Fields...>{take<Fields>(next)...};
  }

  template <typename... Fields>
  std::string cursor(const Fields&... fields) const {
    static_assert((std::has_unique_object_representations_v<Fields> && ...));
    std::string key;
    (key.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
    return seal(key);
  }

 private:
  template <typename Field>
  static Field take(const char*& next) {
    Field field;
    std::memcpy(static_cast<void*>(&field), next, sizeof field);
    next += sizeof field;
    return field;
  }

  [[noreturn]] static void refuse_cursor();
  std::string seal(std::string_view key) const;
  void open(std::string_view cursor);

  Window window_;
  size_t limit_;
  std::string sort_;
  std::optional<std::string> key_;
};

}  // namespace spanfold::net
