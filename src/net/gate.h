#pragma once

#include <string>
#include <vector>

#include "access/proxy.h"
#include "access/tokens.h"
#include "net/route.h"

namespace spanfold::net {

struct GateOptions {
  // Pages that may send telemetry: `https://shop.example`, `https://*.shop.example` or `*`.
  std::vector<std::string> cors_origins;
  // Without tokens, the Host header must be one of these or a loopback name. `*` allows any.
  std::vector<std::string> hosts;
  std::vector<access::ProxyRole> roles;
};

// Decides who is calling, and whether they may. Thread-safe.
class Gate {
 public:
  Gate(GateOptions options, const access::Tokens& tokens);

  // Sets the request's tenant, scope and viewer from its head, or throws.
  // Through Sentry's `tunnel`, the only key is in the body, and GitHub signs the body: such a request is let in as far
  // as `authenticates_by_body`.
  void admit(Request& request, const Route& route) const;
  // Finishes that, once the body is there.
  void admit_by_body(Request& request, TokenScope needed) const;

  // Whose telemetry a request says that it is, though it may not have been let in.
  std::optional<Tenant> sender_of(const Request& request) const;
  // Lets a configured origin read the reply of an ingest route.
  void share_with_origin(const Request& request, TokenScope needed, Reply& reply) const;
  // The answer to a browser's CORS preflight for an ingest route.
  Reply preflight(const Request& request, TokenScope needed) const;

 private:
  bool is_from_person(const Request& request) const;
  void admit_person(Request& request, TokenScope needed) const;
  bool allows_origin(std::string_view origin, TokenScope needed) const;
  access::Token authenticate(std::string_view secret, TokenScope needed) const;
  void check_host(const Request& request) const;
  void check_site(const Request& request, TokenScope needed) const;

  GateOptions options_;
  const access::Tokens& tokens_;
};

}  // namespace spanfold::net
