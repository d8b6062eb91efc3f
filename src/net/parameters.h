#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "query/term.h"

namespace spanfold::net {

// As the default length of a window.
inline constexpr Duration kAllTime = Duration::max();

// A request's query string. A handler reads what it knows and then calls `finish`, which refuses the rest.
// Every failure is a kInvalid that names the parameter and the fix. Values are valid UTF-8.
class Parameters {
 public:
  Parameters() = default;
  explicit Parameters(std::string_view query);

  // Each of these refuses a parameter that is given twice, and takes an empty one as absent.
  std::optional<std::string> text(std::string_view name);
  std::optional<int64_t> integer(std::string_view name, int64_t least, int64_t most);
  std::optional<Duration> duration(std::string_view name);
  std::optional<Timestamp> time(std::string_view name);
  // `true` or `false`; false when absent.
  bool flag(std::string_view name);
  // The value's index in `choices`; the first when absent.
  size_t choice(std::string_view name, const std::vector<std::string_view>& choices);

  // Every value of a repeatable parameter.
  std::vector<std::string> texts(std::string_view name);

  // `from` and `to`. `to` defaults to now, and `from` to `default_length` before it.
  Window window(Duration default_length = std::chrono::hours(1));
  // False for `rollups=off`.
  bool rollups();

  // The filter terms on `keys`, with any operator. The key `attr.KEY` stands for every attribute.
  Terms terms(std::span<const std::string_view> keys);

  // Looks without reading: the first value of `name`.
  std::optional<std::string_view> peek(std::string_view name) const;

  // Refuses any parameter that was not read. Call it before the work starts.
  void finish() const;

 private:
  struct Parameter {
    std::string name;
    std::string value;
    bool read = false;
  };

  std::vector<Parameter> given_;
  std::vector<std::string> known_;
  Timestamp now_ = now();  // One instant for both ends of the window.
};

}  // namespace spanfold::net
