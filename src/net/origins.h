#pragma once

#include <string>
#include <vector>

#include "access/tokens.h"
#include "net/route.h"

namespace spanfold::net {

struct OriginOptions {
  // That may send telemetry: `https://shop.example`, `https://*.shop.example` or `*`.
  std::vector<std::string> pages;
  // Without tokens, the Host header must be one of these or a loopback name. `*` allows any.
  std::vector<std::string> hosts;
};

// By headers that only browsers send, and that a page can't forge.
bool is_cross_site(const Request& request);

// What the pages of other sites may do through their visitors' browsers. Thread-safe.
class Origins {
 public:
  Origins(OriginOptions options, const access::Tokens& tokens);

  // Throws kForbidden for a request that such a page may not make.
  void check(const Request& request, TokenScope needed) const;
  // Lets an allowed page read the reply of an ingest route.
  void share(const Request& request, TokenScope needed, Reply& reply) const;
  // The answer to a browser's CORS preflight for an ingest route.
  Reply preflight(const Request& request, TokenScope needed) const;

 private:
  bool allows(std::string_view origin, TokenScope needed) const;
  void check_host(const Request& request) const;
  void check_site(const Request& request, TokenScope needed) const;

  OriginOptions options_;
  const access::Tokens& tokens_;
};

}  // namespace spanfold::net
