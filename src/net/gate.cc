#include "net/gate.h"

#include <fmt/ranges.h>

#include "base/counters.h"
#include "base/text.h"
#include "formats/sentry/sentry.h"

namespace spanfold::net {
namespace {

// A DSN's key comes in `X-Sentry-Auth: Sentry sentry_version=7, sentry_key=KEY`, or from a browser in the URL.
std::string_view sentry_key_of(const Request& request) {
  constexpr std::string_view kField = "sentry_key=";
  const std::string_view fields = request.header("x-sentry-auth");
  const size_t field = fields.find(kField);
  if (field == std::string_view::npos) return request.parameters.peek("sentry_key").value_or("");
  return trim(split(fields.substr(field + kField.size()), ',').front());
}

std::string_view secret_of(const Request& request, TokenScope needed) {
  constexpr std::string_view kBearer = "bearer ";
  const std::string_view credentials = request.header("authorization");
  if (equals_any_case(credentials.substr(0, kBearer.size()), kBearer)) return trim(credentials.substr(kBearer.size()));
  if (needed == TokenScope::kCi) return request.header("x-gitlab-token");
  // URLs end up in logs, so one opens nothing but ingest.
  return is_for_telemetry(needed) ? sentry_key_of(request) : "";
}

std::string_view signature_on(const Request& request) { return request.header("x-hub-signature-256"); }

std::string token_for(TokenScope needed) {
  if (needed == TokenScope::kOperator) return "the server's --admin-token";
  if (needed == TokenScope::kMonitor) return "the server's --metrics-token or --admin-token";
  std::vector<std::string_view> names;
  for (const TokenScope scope : access::kGrantableScopes) {
    if (scope != TokenScope::kAdmin && covers(scope, needed)) names.push_back(name_of(scope));
  }
  if (names.empty()) return "an admin token";
  return fmt::format("{} {} or admin token", names[0] == "ingest" ? "an" : "a", fmt::join(names, ", "));
}

void let_in(Request& request, const access::Token& token) {
  const std::string_view named = request.header("x-scope-orgid");
  const Tenant tenant = named.empty() ? token.tenant : Tenant(named);
  if (tenant != token.tenant && token.scope != TokenScope::kOperator) {
    fail(Fault::kForbidden, "this token is for the tenant {}, not {}", token.tenant.name(), tenant.name());
  }
  request.tenant = tenant;
  request.scope = token.scope;
  request.viewer = token.viewer;
  request.who = !token.name.empty() ? token.name : token.hash.empty() ? "operator" : "token " + token.id();
}

}  // namespace

Gate::Gate(GateOptions options, const access::Tokens& tokens)
    : origins_(std::move(options.origins), tokens), roles_(std::move(options.roles)), tokens_(tokens) {}

void Gate::admit(Request& request, const Route& route) const {
  const TokenScope needed = route.scope;
  origins_.check(request, needed);
  if (needed == TokenScope::kNone) return;

  if (!tokens_.required()) return let_in(request, {.scope = TokenScope::kOperator});
  if (is_from_person(request)) return admit_person(request, needed);
  const std::string_view secret = secret_of(request, needed);
  request.authenticates_by_body =
      secret.empty() && (needed == TokenScope::kBrowser || (route.takes_signature && !signature_on(request).empty()));
  if (!request.authenticates_by_body) let_in(request, authenticate(secret, needed));
}

// The proxy goes by a cookie, which a browser also sends with what a page of another site posts.
bool Gate::is_from_person(const Request& request) const {
  const std::string_view secret = request.header("x-proxy-secret");
  if (secret.empty() || request.header("x-forwarded-email").empty()) return false;
  if (!tokens_.is_proxy_secret(secret)) fail(Fault::kUnauthorized, "X-Proxy-Secret is not the server's --proxy-secret");
  return !is_cross_site(request);
}

void Gate::admit_person(Request& request, TokenScope needed) const {
  const access::Person person(roles_, request.header("x-forwarded-groups"));
  request.who = repair_utf8(request.header("x-forwarded-email").substr(0, 320));
  request.own_tenants = person.tenants();
  if (request.own_tenants.empty())
    fail(Fault::kForbidden, "{} is in no group that has a --proxy-role", excerpt(request.who));
  const std::string_view named = request.header("x-scope-orgid");
  request.tenant = !named.empty()                                   ? Tenant(named)
                   : person.scope_in(Tenant()) != TokenScope::kNone ? Tenant()
                                                                    : request.own_tenants.front();
  request.scope = person.scope_in(request.tenant);
  if (!covers(request.scope, needed))
    fail(Fault::kForbidden, "this needs the scope {}, and that of {} in the tenant {} is {}", name_of(needed),
         excerpt(request.who), request.tenant.name(), name_of(request.scope));
}

void Gate::admit_by_body(Request& request, TokenScope needed) const {
  request.authenticates_by_body = false;
  if (needed == TokenScope::kBrowser)
    return let_in(request, authenticate(formats::sentry_key_in(request.body), needed));
  const auto signer =
      tokens_.find_signer(request.parameters.peek("token_id").value_or(""), request.body, signature_on(request));
  if (!signer)
    fail(Fault::kUnauthorized,
         "the signature doesn't fit: the hook's secret must be a ci token, and its URL end in ?token_id=ID");
  let_in(request, *signer);
}

std::optional<Tenant> Gate::sender_of(const Request& request) const try {
  if (request.scope != TokenScope::kNone) return request.tenant;
  if (tokens_.required()) {
    const std::optional<access::Token> token = tokens_.find(secret_of(request, TokenScope::kIngest));
    if (!token) return std::nullopt;
    if (token->scope != TokenScope::kOperator) return token->tenant;
  }
  const std::string_view named = request.header("x-scope-orgid");
  return named.empty() ? Tenant() : Tenant(named);
} catch (const Error&) {
  return std::nullopt;
}

access::Token Gate::authenticate(std::string_view secret, TokenScope needed) const {
  const std::optional<access::Token> token = tokens_.find(secret);
  if (!token) {
    // The pages learn that they must ask for a token by calling without one.
    if (!secret.empty() || is_for_telemetry(needed)) record(Counter::kRefusedToken);
    if (!secret.empty()) fail(Fault::kUnauthorized, "this token is unknown, or was revoked");
    fail(Fault::kUnauthorized, "this needs {}: send `Authorization: Bearer TOKEN`, or give a command --token",
         token_for(needed));
  }
  if (!covers(token->scope, needed)) {
    fail(Fault::kForbidden, "this needs {}, and this token's scope is {}", token_for(needed), name_of(token->scope));
  }
  return *token;
}

}  // namespace spanfold::net
