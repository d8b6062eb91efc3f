#include "net/router.h"

#include <fmt/format.h>

#include "base/http/url.h"
#include "base/text.h"

namespace spanfold::net {
namespace {

using Segments = decltype(Request::segments);

std::vector<std::string_view> path_parts(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return split(path, '/');
}

std::optional<Segments> match_path(std::string_view pattern, const std::vector<std::string_view>& parts) {
  const auto expected = path_parts(pattern);
  if (expected.size() != parts.size()) return std::nullopt;
  Segments segments;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (expected[i].starts_with('{') && !parts[i].empty()) {
      segments.emplace(expected[i].substr(1, expected[i].size() - 2), repair_utf8(percent_decode(parts[i])));
    } else if (expected[i] != parts[i]) {
      return std::nullopt;
    }
  }
  return segments;
}

Route preflight_route(const Origins& origins, TokenScope asked_for) {
  const auto answer = [&origins, asked_for](Request& request) { return origins.preflight(request, asked_for); };
  return {"OPTIONS", "preflight", TokenScope::kNone, answer, nullptr, true};
}

bool is_for_programs(std::string_view path) { return path.starts_with("/v1/") || path.contains("/api/"); }

}  // namespace

Router::Router(Routes routes, Handler pages, const Origins& origins)
    : routes_(std::move(routes)),
      page_{"GET", "pages", TokenScope::kNone, std::move(pages)},
      preflights_{preflight_route(origins, TokenScope::kIngest), preflight_route(origins, TokenScope::kBrowser)},
      refusal_{"ANY",   "unknown", TokenScope::kNone, [this](Request& request) { return refuse(request); },
               nullptr, true} {}

const Route& Router::find(Request& request) const {
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  const auto parts = path_parts(request.path);
  for (const Route& route : routes_) {
    const bool is_preflight = method == "OPTIONS" && is_for_telemetry(route.scope);
    if (route.method != method && !is_preflight) continue;
    if (auto segments = match_path(route.path, parts)) {
      request.segments = std::move(*segments);
      return is_preflight ? preflights_[route.scope == TokenScope::kIngest ? 0 : 1] : route;
    }
  }
  return method == "GET" && !is_for_programs(request.path) ? page_ : refusal_;
}

Reply Router::refuse(const Request& request) const {
  const std::string path = excerpt(request.path);
  if (request.method == kGrpc) fail(Fault::kUnsupported, "there is no gRPC method {}", path);

  std::vector<std::string_view> methods;
  const auto parts = path_parts(request.path);
  for (const Route& route : routes_) {
    if (route.method != kGrpc && match_path(route.path, parts)) methods.push_back(route.method);
  }
  if (methods.empty()) fail(Fault::kNotFound, "there is no route {}: GET /api/v1/routes lists them", path);
  Reply reply = error_reply(Error(Fault::kInvalid, fmt::format("{} takes {}", path, fmt::join(methods, " or "))));
  reply.status = 405;
  reply.headers["Allow"] = fmt::to_string(fmt::join(methods, ", "));
  return reply;
}

}  // namespace spanfold::net
