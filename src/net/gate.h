#pragma once

#include <optional>
#include <vector>

#include "access/proxy.h"
#include "access/tokens.h"
#include "net/origins.h"
#include "net/route.h"

namespace spanfold::net {

struct GateOptions {
  OriginOptions origins;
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

  const Origins& origins() const { return origins_; }

 private:
  bool is_from_person(const Request& request) const;
  void admit_person(Request& request, TokenScope needed) const;
  access::Token authenticate(std::string_view secret, TokenScope needed) const;

  Origins origins_;
  std::vector<access::ProxyRole> roles_;
  const access::Tokens& tokens_;
};

}  // namespace spanfold::net
