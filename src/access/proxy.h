#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/scope.h"
#include "model/tenant.h"

namespace spanfold::access {

// What a group of the company's directory may do.
struct ProxyRole {
  // From `GROUP=TENANT:SCOPE`. Throws WrongCall.
  static ProxyRole parse(const std::string& text);

  std::string group;
  Tenant tenant;
  TokenScope scope = TokenScope::kNone;
};

// Someone whom the proxy has signed in.
class Person {
 public:
  // `groups` has commas between them.
  Person(std::span<const ProxyRole> roles, std::string_view groups);

  // Where they have a role, in the order of the roles.
  std::vector<Tenant> tenants() const;
  // The highest of their roles there; kNone without one.
  TokenScope scope_in(const Tenant& tenant) const;

 private:
  std::vector<ProxyRole> roles_;
};

}  // namespace spanfold::access
