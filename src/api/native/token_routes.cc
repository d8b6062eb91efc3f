#include "access/tokens.h"
#include "api/audit.h"
#include "api/native/query.h"
#include "api/routes.h"
#include "base/json.h"
#include "base/text.h"
#include "store/tenants.h"

namespace spanfold::api {
namespace {

using access::Token;

constexpr size_t kLongestTokenName = 200;

json::object token_json(const Token& token) {
  return {{"id", token.id()},
          {"tenant", token.tenant.name()},
          {"scope", name_of(token.scope)},
          {"name", token.name},
          {"viewer", text_or_null(token.viewer.value_or(""))},
          {"created", format_time(token.created)},
          {"expires", time_or_null(token.expires)},
          {"last_used", time_or_null(token.last_used)}};
}

TokenScope grantable_scope(std::string_view name) {
  for (const TokenScope scope : access::kGrantableScopes) {
    if (name_of(scope) == name) return scope;
  }
  fail(Fault::kInvalid, "`scope` is {}: give browser, ingest, ci, read, member or admin", excerpt(name));
}

std::string checked_viewer(const std::string& viewer) {
  if (viewer == "anonymous") return viewer;
  if (const auto id = parse_number<int64_t>(viewer); id > 0) return std::to_string(*id);
  fail(Fault::kInvalid, "`viewer` is {}: give a user's id, or anonymous", excerpt(viewer));
}

Token requested_token(const Request& request) {
  const json::value body = parse_json(request.body);
  if (!body.is_object() || !body.get_object().contains("scope")) {
    fail(Fault::kInvalid, R"(send an object with a `scope`, such as {{"scope": "read", "name": "Grafana"}})");
  }
  Token token{.tenant = request.tenant};
  for (const auto& [key, value] : body.get_object()) {
    const std::string text = value.is_string() ? std::string(value.get_string()) : to_text(value);
    if (key == "scope") {
      token.scope = grantable_scope(text);
    } else if (key == "expires_in") {
      const std::optional<Duration> life = parse_duration(text);
      if (!value.is_null() && (life <= Duration::zero() || life > std::chrono::years(20)))
        fail(Fault::kInvalid, "`expires_in` is {}: give a duration such as 90d", excerpt(text));
      if (life) token.expires = now() + *life;
    } else if (key != "name" && key != "viewer") {
      fail(Fault::kInvalid, "unknown field {}: use scope, name, viewer and expires_in", excerpt(key));
    } else if (!value.is_null()) {
      key == "name" ? token.name = text : token.viewer = checked_viewer(text);
    }
  }
  if (token.name.size() > kLongestTokenName) fail(Fault::kInvalid, "`name` is over {} bytes", kLongestTokenName);
  return token;
}

Reply create_token(const Services& services, Request& request) {
  request.parameters.finish();
  Token token = requested_token(request);
  const std::string secret = services.tokens.create(token);
  audit(services, request, "token.create", token.id(), fmt::format("{} {}", name_of(token.scope), token.name));
  json::object reply = token_json(token);
  reply["token"] = secret;
  return json_reply(reply, 201);
}

Reply list_tokens(const Services& services, Request& request) {
  request.parameters.finish();
  json::array tokens;
  for (const Token& token : services.tokens.list(request.tenant)) tokens.push_back(token_json(token));
  return json_reply(json::object{{"tokens", std::move(tokens)}});
}

Reply revoke_token(const Services& services, Request& request) {
  request.parameters.finish();
  const Token token = services.tokens.revoke(request.tenant, request.segments.at("id"));
  audit(services, request, "token.revoke", token.id(), token.name);
  return json_reply(token_json(token));
}

Reply get_tenants(const Services& services, Request& request) {
  request.parameters.finish();
  json::array tenants;
  for (auto& [name, holdings] : store::list_tenants(services.store, request.cancel)) {
    tenants.push_back(json::object{{"name", name}, {"spans", holdings["spans"]}, {"errors", holdings["error_events"]}});
  }
  return json_reply(json::object{{"tenants", std::move(tenants)}});
}

Reply who_am_i(const Services& services, Request& request) {
  request.parameters.finish();
  json::object caller{{"tenant", request.tenant.name()},
                      {"scope", name_of(request.scope)},
                      {"viewer", text_or_null(request.viewer.value_or(""))},
                      {"person", nullptr},
                      {"name", request.who},
                      {"guarded", services.tokens.required()},
                      {"tenants", json::array()}};
  if (!request.own_tenants.empty()) caller["person"] = request.who;
  for (const Tenant& tenant : request.own_tenants) caller["tenants"].as_array().emplace_back(tenant.name());
  return json_reply(caller);
}

}  // namespace

void add_token_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/whoami", TokenScope::kRead, std::bind_front(who_am_i, services)});
  routes.push_back({"GET", "/api/v1/tenants", TokenScope::kOperator, std::bind_front(get_tenants, services)});
  routes.push_back({"GET", "/api/v1/tokens", TokenScope::kAdmin, std::bind_front(list_tokens, services)});
  routes.push_back({"POST", "/api/v1/tokens", TokenScope::kAdmin, std::bind_front(create_token, services)});
  routes.push_back({"DELETE", "/api/v1/tokens/{id}", TokenScope::kAdmin, std::bind_front(revoke_token, services)});
}

}  // namespace spanfold::api
