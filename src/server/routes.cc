#include "server/routes.h"

#include "base/embedded.h"

namespace spanfold::server {

EmbeddedFiles api_files();

namespace {

Reply get_openapi(Request& request) {
  request.parameters.finish();
  return {.content_type = "application/json", .body = std::string(api_files().front().content)};
}

void add_route_list(Routes& routes) {
  Route& self = routes.emplace_back(Route{"GET", "/api/v1/routes", TokenScope::kRead});
  json::array list;
  for (const Route& route : routes) {
    list.push_back(json::object{{"method", route.method}, {"path", route.path}, {"scope", name_of(route.scope)}});
  }
  self.handler = [reply = json_reply(json::object{{"routes", list}})](Request& request) {
    request.parameters.finish();
    return reply;
  };
}

}  // namespace

Routes all_routes(const Services& services) {
  Routes routes;
  add_export_routes(routes, services);
  add_import_routes(routes, services);
  add_jaeger_routes(routes, services);
  add_otlp_routes(routes, services);
  add_trace_routes(routes, services);
  add_facet_routes(routes, services);
  add_activity_routes(routes, services);
  add_activity_write_routes(routes, services);
  add_error_routes(routes, services);
  add_status_routes(routes, services);
  add_token_routes(routes, services);
  add_upkeep_routes(routes, services);
  add_erase_routes(routes, services);
  routes.push_back({"GET", "/api/v1/openapi.json", TokenScope::kNone, get_openapi});
  add_route_list(routes);
  return routes;
}

}  // namespace spanfold::server
