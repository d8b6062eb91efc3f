#pragma once

#include <expected>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "net/reply.h"
#include "net/request.h"

namespace spanfold::net {

using Outcome = std::expected<Reply, Error>;
// To be called once, from any thread. The Request lives until then, though its body does not.
using Respond = std::function<void(Outcome)>;

// Handlers run on worker threads, those for telemetry apart from the others, and throw an Error to fail.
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
  // For a protocol that has its own format of errors. By default, `error_reply`.
  Reply (*format_error)(const Request&, const Error&) = nullptr;
  // Of the routes that stand in for the table's: whether what they refuse may have been telemetry.
  bool may_be_telemetry = false;
};

using Routes = std::vector<Route>;

}  // namespace spanfold::net
