#pragma once

#include <expected>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "server/reply.h"
#include "server/request.h"

namespace spanfold::server {

using Outcome = std::expected<Reply, Error>;
// To be called once, from any thread. The Request lives until then, though its body does not.
using Respond = std::function<void(Outcome)>;

// Handlers run on worker threads, those of kIngest routes apart from the others, and throw an Error to fail.
using Handler = std::function<Reply(Request&)>;
// Answers later without holding a thread, as ingest does after its commit.
using DeferredHandler = std::function<void(Request&, Respond)>;

// As a route's method. The path is then `/SERVICE/METHOD`, and the call looks like a POST of application/x-protobuf.
inline constexpr std::string_view kGrpc = "GRPC";

struct Route {
  std::string_view method;  // GET also answers HEAD.
  std::string_view path;    // `{name}` matches one segment. The first match wins, and a trailing slash is optional.
  TokenScope scope;
  std::variant<Handler, DeferredHandler> handler;
  // For a protocol that words failures in its own way. By default, `error_reply`.
  Reply (*word_failure)(const Request&, const Error&) = nullptr;
  // Of the routes that stand in for the table's: whether what they refuse may have been telemetry.
  bool may_be_telemetry = false;
};

using Routes = std::vector<Route>;

}  // namespace spanfold::server
