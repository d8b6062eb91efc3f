#include "app/routes.h"

#include "base/embedded.h"
#include "base/json.h"

namespace spanfold::app {

EmbeddedFiles api_files();

namespace {

net::Reply get_openapi(net::Request& request) {
  request.parameters.finish();
  return {.content_type = "application/json", .body = std::string(api_files().front().content)};
}

void add_route_list(net::Routes& routes) {
  net::Route& self = routes.emplace_back(net::Route{"GET", "/api/v1/routes", net::TokenScope::kRead});
  json::array list;
  for (const net::Route& route : routes) {
    list.push_back(json::object{{"method", route.method}, {"path", route.path}, {"scope", name_of(route.scope)}});
  }
  self.handler = [reply = net::json_reply(json::object{{"routes", list}})](net::Request& request) {
    request.parameters.finish();
    return reply;
  };
}

}  // namespace

net::Routes all_routes(const api::Services& services) {
  net::Routes routes;
  add_export_routes(routes, services);
  add_import_routes(routes, services);
  add_zipkin_routes(routes, services);
  add_jaeger_routes(routes, services);
  add_tempo_routes(routes, services);
  add_otlp_routes(routes, services);
  add_trace_routes(routes, services);
  add_facet_routes(routes, services);
  add_cause_routes(routes, services);
  add_traceql_routes(routes, services);
  add_activity_routes(routes, services);
  add_activity_report_routes(routes, services);
  add_activity_write_routes(routes, services);
  add_alert_routes(routes, services);
  add_team_routes(routes, services);
  add_error_routes(routes, services);
  add_sentry_routes(routes, services);
  add_sentry_cli_routes(routes, services);
  add_source_map_routes(routes, services);
  add_status_routes(routes, services);
  add_token_routes(routes, services);
  add_upkeep_routes(routes, services);
  add_erase_routes(routes, services);
  routes.push_back({"GET", "/api/v1/openapi.json", net::TokenScope::kNone, get_openapi});
  add_route_list(routes);
  return routes;
}

}  // namespace spanfold::app
