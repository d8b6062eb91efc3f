#include "model/tenant.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace spanfold {

Tenant::Tenant(std::string_view name) : name_(name) {
  constexpr size_t kLongest = 150;
  constexpr std::string_view kPunctuation = "!-_.*'():@";
  const auto allowed = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || kPunctuation.contains(c);
  };
  if (name.empty() || name.size() > kLongest || !std::ranges::all_of(name, allowed)) {
    fail(Fault::kInvalid, "{} is no tenant name: use 1 to {} letters, digits and {}", excerpt(name), kLongest,
         kPunctuation);
  }
}

}  // namespace spanfold
