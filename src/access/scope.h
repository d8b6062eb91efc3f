#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace spanfold::access {

// What a token allows, and what a route asks for. The numbers are stored.
enum class TokenScope {
  kNone,      // Of a route: it needs no token, and shows no data.
  kIngest,    // Sending telemetry, and nothing else, so that the token is safe in a web page.
  kRead,      // Querying one tenant's data.
  kAdmin,     // Everything within one tenant.
  kOperator,  // Also what spans tenants, such as a backup. Only the configured admin token has it.
  kMonitor,   // The server's own figures, and nothing else. Only the configured metrics token has it.
};

inline constexpr std::array<std::string_view, 6> kScopeNames{"none", "ingest", "read", "admin", "operator", "monitor"};

constexpr std::string_view name_of(TokenScope scope) { return kScopeNames[std::to_underlying(scope)]; }

constexpr bool covers(TokenScope held, TokenScope needed) {
  if (needed == TokenScope::kNone || held == needed || held == TokenScope::kOperator) return true;
  return held == TokenScope::kAdmin && (needed == TokenScope::kIngest || needed == TokenScope::kRead);
}

}  // namespace spanfold::access
