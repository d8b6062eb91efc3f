#include "base/size.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold {

std::optional<uint64_t> parse_size(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number<double>(text.substr(0, digits));
  const std::string unit = to_lower(trim(text.substr(digits)));
  if (!number) return std::nullopt;

  double bytes = *number;
  if (!unit.empty() && unit != "b") {
    const size_t power = std::string_view("kmgt").find(unit[0]);
    const std::string_view suffix = std::string_view(unit).substr(1);
    if (power == std::string_view::npos || (!suffix.empty() && suffix != "b" && suffix != "ib")) return std::nullopt;
    bytes *= std::pow(suffix == "b" ? 1000 : 1024, power + 1);
  }
  return bytes < 0x1p63 ? std::optional(static_cast<uint64_t>(bytes)) : std::nullopt;
}

std::string format_size(uint64_t bytes) {
  if (bytes < kKiB) return fmt::format("{} B", bytes);
  const auto [unit, name] =
      bytes < kMiB ? std::pair(kKiB, "KiB") : (bytes < kGiB ? std::pair(kMiB, "MiB") : std::pair(kGiB, "GiB"));
  return fmt::format("{:.4g} {}", static_cast<double>(bytes) / static_cast<double>(unit), name);
}

}  // namespace spanfold
