#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace spanfold {

// Any text as one segment of a path, or one name or value of a query.
std::string percent_encode(std::string_view text);
// A `%` that begins no escape stays as it is. The result may not be UTF-8.
std::string percent_decode(std::string_view text);

// `query` is pairs of names and values, as they are meant.
std::string with_query(std::string url, const auto& query) {
  char separator = '?';
  for (const auto& [name, value] : query) {
    url += std::exchange(separator, '&') + percent_encode(name) + '=' + percent_encode(value);
  }
  return url;
}

}  // namespace spanfold
