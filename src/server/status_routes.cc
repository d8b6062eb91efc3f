#include "server/routes.h"
#include "server/status.h"

namespace spanfold::server {
namespace {

Reply say_ok(Request& /*request*/) { return {.content_type = "text/plain; charset=utf-8", .body = "ok\n"}; }

Reply get_metrics(const Services& services, Request& /*request*/) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = status_metrics(read_status(services))};
}

Reply get_server_status(const Services& services, Request& request) {
  request.parameters.finish();
  return json_reply(status_json(read_status(services)));
}

}  // namespace

void add_status_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/healthz", TokenScope::kNone, say_ok});
  routes.push_back({"GET", "/readyz", TokenScope::kNone, say_ok});
  // These cover all tenants.
  routes.push_back({"GET", "/metrics", TokenScope::kMonitor, std::bind_front(get_metrics, services)});
  routes.push_back({"GET", "/api/v1/status", TokenScope::kMonitor, std::bind_front(get_server_status, services)});
}

}  // namespace spanfold::server
