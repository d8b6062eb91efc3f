#pragma once

#include <expected>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/compression.h"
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
  // Of the fallback routes: what they refuse may be misdirected telemetry, which the status page lists.
  bool may_be_telemetry = false;
  // For a protocol that packs bodies without saying so: leaves the compressed bytes, and gives their compression.
  formats::Compression (*unwrap)(std::string& body) = nullptr;
  // Its caller may sign the body, as GitHub does, in place of sending a token.
  bool takes_signature = false;
};

using Routes = std::vector<Route>;

}  // namespace spanfold::net
