#pragma once

#include <array>

#include "net/origins.h"
#include "net/route.h"

namespace spanfold::net {

// Finds the route of a request. Besides the table's there are the pages, CORS preflights and the refusals.
class Router {
 public:
  Router(Routes routes, Handler pages, const Origins& origins);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  // Sets the request's segments.
  const Route& find(Request& request) const;

 private:
  Reply refuse(const Request& request) const;

  Routes routes_;
  Route page_;
  std::array<Route, 2> preflights_;
  Route refusal_;
};

}  // namespace spanfold::net
