#include "access/proxy.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::access {

ProxyRole ProxyRole::parse(const std::string& text) {
  const size_t equals = text.rfind('=');
  const size_t colon = text.rfind(':');
  for (const TokenScope scope : {TokenScope::kRead, TokenScope::kMember, TokenScope::kAdmin, TokenScope::kOperator}) {
    if (equals > 0 && equals < colon && colon != std::string::npos && text.substr(colon + 1) == name_of(scope))
      return {text.substr(0, equals), Tenant(text.substr(equals + 1, colon - equals - 1)), scope};
  }
  throw WrongCall(fmt::format(
      "--proxy-role is {}: give GROUP=TENANT:SCOPE, with the scope read, member, admin or operator", excerpt(text)));
}

Person::Person(std::span<const ProxyRole> roles, std::string_view groups) {
  const std::vector<std::string_view> names = split(groups, ',');
  std::ranges::copy_if(roles, std::back_inserter(roles_), [&](const ProxyRole& role) {
    return std::ranges::any_of(names, [&](std::string_view name) { return trim(name) == role.group; });
  });
}

std::vector<Tenant> Person::tenants() const {
  std::vector<Tenant> tenants;
  for (const ProxyRole& role : roles_) {
    if (std::ranges::count(tenants, role.tenant) == 0) tenants.push_back(role.tenant);
  }
  return tenants;
}

TokenScope Person::scope_in(const Tenant& tenant) const {
  TokenScope highest = TokenScope::kNone;
  for (const ProxyRole& role : roles_) {
    if ((role.tenant == tenant || role.scope == TokenScope::kOperator) && covers(role.scope, highest))
      highest = role.scope;
  }
  return highest;
}

}  // namespace spanfold::access
