#include "net/origins.h"

#include <algorithm>

#include "base/text.h"
#include "net/address.h"

namespace spanfold::net {
namespace {

// `pattern` may hold one `*`.
bool matches_pattern(std::string_view pattern, std::string_view text) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  return text.size() >= pattern.size() && text.starts_with(pattern.substr(0, star)) &&
         text.ends_with(pattern.substr(star + 1));
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(pattern, text); });
}

[[noreturn]] void refuse_origin(const Request& request) {
  fail(Fault::kForbidden, "pages of {} may not write here: to take their telemetry, serve with --cors-origin",
       excerpt(request.header("origin")));
}

}  // namespace

bool is_cross_site(const Request& request) {
  if (const auto site = request.header("sec-fetch-site"); !site.empty()) return site != "same-origin" && site != "none";
  const std::string_view origin = request.header("origin");
  return !origin.empty() && !origin.ends_with(fmt::format("://{}", request.header("host")));
}

Origins::Origins(OriginOptions options, const access::Tokens& tokens) : options_(std::move(options)), tokens_(tokens) {
  for (std::string& host : options_.hosts) host = host_of(host);
  for (std::string& origin : options_.pages) {
    origin = to_lower(origin);
    if (origin.ends_with('/')) origin.pop_back();
  }
}

void Origins::check(const Request& request, TokenScope needed) const {
  if (!tokens_.required()) check_host(request);
  check_site(request, needed);
}

// A foreign name that resolves to this machine would let any web page read the data.
void Origins::check_host(const Request& request) const {
  const std::string host = host_of(request.header("host"));
  if (host.empty() || is_loopback(host) || matches_any(options_.hosts, host)) return;
  fail(Fault::kForbidden,
       "this server has no tokens and doesn't answer as {}: use localhost, or serve with --allow-host", excerpt(host));
}

void Origins::check_site(const Request& request, TokenScope needed) const {
  if (request.method == "GET" || request.method == "HEAD" || !is_cross_site(request)) return;
  if (request.method == "OPTIONS") return;  // It does nothing, and `preflight` answers it.
  if (!is_for_telemetry(needed) || !allows(request.header("origin"), needed)) refuse_origin(request);
}

// A Sentry key is made to be published, and guards its routes whichever page has it.
bool Origins::allows(std::string_view origin, TokenScope needed) const {
  if (matches_any(options_.pages, origin)) return true;
  if (needed != TokenScope::kBrowser || origin.empty()) return false;
  return tokens_.required() || (origin.contains("://") && is_loopback(host_of(origin.substr(origin.find("://") + 3))));
}

void Origins::share(const Request& request, TokenScope needed, Reply& reply) const {
  const std::string_view origin = request.header("origin");
  if (!allows(origin, needed)) return;
  reply.headers["Access-Control-Allow-Origin"] = origin;
  // `sendBeacon` always asks with credentials. No cookie counts for another site, so this gives nothing away.
  reply.headers["Access-Control-Allow-Credentials"] = "true";
  reply.headers["Access-Control-Expose-Headers"] = "Retry-After, X-Sentry-Rate-Limits";
}

Reply Origins::preflight(const Request& request, TokenScope needed) const {
  if (!allows(request.header("origin"), needed)) refuse_origin(request);
  Reply reply{.status = 204};
  reply.headers = {{"Access-Control-Allow-Methods", "POST"},
                   {"Access-Control-Allow-Headers", std::string(request.header("access-control-request-headers"))},
                   {"Access-Control-Max-Age", "7200"}};
  share(request, needed, reply);
  return reply;
}

}  // namespace spanfold::net
