#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace spanfold::access {

// What a token allows, and what a route asks for. The numbers are stored.
enum class TokenScope {
  kNone,      // Of a route: it needs no token, and shows no data.
  kIngest,    // Sending telemetry, and nothing else.
  kRead,      // Querying one tenant's data.
  kAdmin,     // Everything within one tenant.
  kOperator,  // Also what spans tenants, such as a backup. The configured admin token has it, and a proxy role may.
  kMonitor,   // The server's own figures, and nothing else. Only the configured metrics token has it.
  kBrowser,   // Sentry's ingest routes alone, so that the token is safe in a web page.
  kCi,        // What a pipeline does: uploading source maps, and recording deployments and incidents.
  kMember,    // Reading, and what a team does with what it reads: triage, alert rules and pins.
};

inline constexpr auto kScopeNames = std::to_array<std::string_view>(
    {"none", "ingest", "read", "admin", "operator", "monitor", "browser", "ci", "member"});

// Those that a stored token can have.
inline constexpr std::array kGrantableScopes{TokenScope::kBrowser, TokenScope::kIngest, TokenScope::kCi,
                                             TokenScope::kRead,    TokenScope::kMember, TokenScope::kAdmin};

constexpr std::string_view name_of(TokenScope scope) { return kScopeNames[std::to_underlying(scope)]; }

constexpr bool covers(TokenScope held, TokenScope needed) {
  if (needed == TokenScope::kNone || held == needed || held == TokenScope::kOperator) return true;
  if (held == TokenScope::kAdmin) return needed != TokenScope::kOperator && needed != TokenScope::kMonitor;
  return (held == TokenScope::kIngest && needed == TokenScope::kBrowser) ||
         (held == TokenScope::kMember && needed == TokenScope::kRead);
}

// Whether a route of this scope takes in telemetry.
constexpr bool is_for_telemetry(TokenScope scope) {
  return scope == TokenScope::kIngest || scope == TokenScope::kBrowser;
}

}  // namespace spanfold::access
