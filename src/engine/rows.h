#pragma once

#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace spanfold::engine {

// Reads RowBinaryWithNamesAndTypes into the parameters of a function:
//
//   RowReader().each(output.bytes, [&](TraceId id, std::string_view name, std::vector<double> quantiles) { ... });
//
// A parameter is a text, an optional (Nullable), a vector (Array), or a plain value of its column's width: a number,
// an enum, an id, a time or a duration. A mismatch is an Error that names the column. Views end with the bytes.
class RowReader {
 public:
  template <typename Visit>
  void each(std::string_view bytes, Visit&& visit) {
    feed(bytes, visit);
    finish();
  }

  // For a stream: takes its next piece, which may end within a row. Views end with the call of `visit`.
  template <typename Visit>
  void feed(std::string_view piece, Visit&& visit) {
    const std::string joined = unread_.empty() ? "" : unread_.append(piece);
    rest_ = joined.empty() ? piece : joined;
    read_rows(static_cast<decltype(std::function(visit))*>(nullptr), visit);
  }
  // Throws if the last piece ended within a row.
  void finish() const;

 private:
  struct OutOfBytes : std::exception {};

  template <typename T>
  static constexpr bool kIsText = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;
  template <typename T>
  static constexpr bool kIsOptional = requires(T value) { value.has_value(); };
  template <typename T>
  static constexpr bool kIsArray = !kIsText<T> && requires(T value) { value.emplace_back(); };

  // What T needs of a column's type, in the terms of `shape_of`.
  template <typename T>
  static std::string shape() {
    if constexpr (kIsText<T>) {
      return "String";
    } else if constexpr (kIsOptional<T>) {
      return "Nullable(" + shape<typename T::value_type>() + ")";
    } else if constexpr (kIsArray<T>) {
      return "Array(" + shape<typename T::value_type>() + ")";
    } else {
      return (std::is_floating_point_v<T> ? "Float" : "Int") + std::to_string(8 * sizeof(T));
    }
  }

  template <typename... Columns, typename Visit>
  void read_rows(std::function<void(Columns...)>* /*signature*/, Visit& visit) {
    std::string_view unread = rest_;
    try {
      if (!header_read_) read_header({shape<std::remove_cvref_t<Columns>>()...});
      // Braces make the reads happen in order.
      for (unread = rest_; !unread.empty(); unread = rest_) {
        std::apply(visit, std::tuple<std::remove_cvref_t<Columns>...>{read<std::remove_cvref_t<Columns>>()...});
      }
      unread_.clear();
    } catch (const OutOfBytes&) {
      unread_ = unread;
    }
  }

  template <typename T>
  T read() {
    if constexpr (kIsText<T>) {
      return T(take(read_length()));
    } else if constexpr (kIsOptional<T>) {
      return read<bool>() ? T() : T(read<typename T::value_type>());
    } else if constexpr (kIsArray<T>) {
      T items(read_length());
      for (auto& item : items) item = read<typename T::value_type>();
      return items;
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      T value;
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
      return value;
    }
  }

  void read_header(const std::vector<std::string>& expected_shapes);
  size_t read_length();
  std::string_view take(size_t size);

  std::string_view rest_;
  std::string unread_;  // The start of a row that the next piece continues.
  bool header_read_ = false;
};

}  // namespace spanfold::engine
