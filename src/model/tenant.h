#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace spanfold {

// The owner of data. Tenants never see each other's.
class Tenant {
 public:
  Tenant() = default;
  // Throws kInvalid unless the name is 1 to 150 characters of letters, digits and `!-_.*'():@`.
  explicit Tenant(std::string_view name);

  const std::string& name() const { return name_; }
  auto operator<=>(const Tenant&) const = default;

 private:
  std::string name_ = "default";
};

}  // namespace spanfold
