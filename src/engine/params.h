#pragma once

#include <concepts>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "base/ids.h"
#include "base/time.h"

namespace spanfold::engine {

// The values of a statement's `{name:Type}` placeholders, which is the only way that a user's text enters SQL.
// Takes texts, numbers, ids, times and durations (as Int64 nanoseconds), and ranges and pairs of these.
class Params {
 public:
  template <typename Value>
  Params& set(std::string name, const Value& value) {
    std::string& text = values_[std::move(name)];
    text.clear();
    append(text, value, /*nested=*/false);
    return *this;
  }

  // Takes over the values that `text` has a placeholder for. A name must not stand for two values.
  void adopt(const Params& other, std::string_view text);

  // By name, in ClickHouse's escaped text form.
  const std::map<std::string, std::string>& values() const { return values_; }

 private:
  static void append_escaped(std::string& out, std::string_view text, bool quoted);

  template <typename Value>
  static void append(std::string& out, const Value& value, bool nested) {
    if constexpr (std::convertible_to<Value, std::string_view>) {
      append_escaped(out, value, nested);
    } else if constexpr (std::ranges::range<Value>) {
      out += '[';
      for (const auto& item : value) {
        if (out.back() != '[') out += ',';
        append(out, item, true);
      }
      out += ']';
    } else if constexpr (requires { value.second; }) {
      append(out += '(', value.first, true);
      append(out += ',', value.second, true);
      out += ')';
    } else if constexpr (std::same_as<Value, Timestamp>) {
      out += fmt::to_string(unix_nanos(value));
    } else if constexpr (std::same_as<Value, Duration>) {
      out += fmt::to_string(value.count());
    } else if constexpr (std::same_as<Value, TraceId> || std::same_as<Value, SpanId>) {
      out += fmt::format("{}", value.value);
    } else {
      out += fmt::format("{}", +value);
    }
  }

  std::map<std::string, std::string> values_;
};

}  // namespace spanfold::engine
