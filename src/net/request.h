#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "access/scope.h"
#include "base/size.h"
#include "model/tenant.h"
#include "net/parameters.h"

namespace spanfold::net {

using access::TokenScope;

// An HTTP request or a gRPC call whose caller has been let in.
struct Request {
  std::string method;
  std::string path;                                          // As sent, without the query.
  std::map<std::string, std::string, std::less<>> segments;  // What the route's `{name}` parts matched, decoded.
  std::map<std::string, std::string, std::less<>> headers;   // By lower-case name.
  Parameters parameters;
  std::string body;                      // Its Content-Encoding is undone.
  uint64_t largest_body = kLargestBody;  // What a handler that unpacks it further may take.
  // Such a handler says how large the body has become. Throws kOverloaded when the server has no room for that.
  std::function<void(uint64_t)> reserve = [](uint64_t) {};

  Tenant tenant;
  TokenScope scope = TokenScope::kNone;  // What the caller may do.
  bool authenticates_by_body = false;    // The caller isn't known yet (gate.h).
  std::string who;                       // The caller, for the record.
  std::vector<Tenant> own_tenants;       // Only of a person whom the proxy has signed in, and then never empty.
  std::optional<std::string> viewer;     // Whom the token is bound to: a user id, or `anonymous`.

  std::stop_token cancel;  // Fires when the caller leaves.
  std::chrono::steady_clock::time_point received = std::chrono::steady_clock::now();

  // Takes a lower-case name. Empty when absent.
  std::string_view header(std::string_view name) const;
  // Content-Type in lower case, without its parameters.
  std::string media_type() const;
};

}  // namespace spanfold::net
