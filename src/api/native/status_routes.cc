#include "api/native/status.h"
#include "api/routes.h"
#include "store/upkeep/health.h"

namespace spanfold::api {
namespace {

Reply say_ok(Request& /*request*/) { return {.content_type = "text/plain; charset=utf-8", .body = "ok\n"}; }

// It needs no token, so it doesn't say why.
Reply get_readiness(const Services& services, Request& request) {
  if (services.health.failure())
    fail(Fault::kUnavailable, "the store doesn't answer: the status page and the log say why");
  if (services.health.is_full()) fail(Fault::kUnavailable, "the store's disk is full");
  return say_ok(request);
}

Reply get_metrics(const Services& services, Request& /*request*/) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = status_metrics(read_status(services))};
}

Reply get_server_status(const Services& services, Request& request) {
  request.parameters.finish();
  Status status = read_status(services);
  // A reason may quote what was sent, and the metrics token opens no data.
  if (request.scope != TokenScope::kOperator) status.refusals.clear();
  if (request.scope != TokenScope::kOperator && status.stored) {
    for (alerts::Trouble& trouble : status.stored->alert_troubles) trouble.reason.clear();
  }
  return json_reply(status_json(status));
}

}  // namespace

void add_status_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/healthz", TokenScope::kNone, say_ok});
  routes.push_back({"GET", "/readyz", TokenScope::kNone, std::bind_front(get_readiness, services)});
  // These cover all tenants.
  routes.push_back({"GET", "/metrics", TokenScope::kMonitor, std::bind_front(get_metrics, services)});
  routes.push_back({"GET", "/api/v1/status", TokenScope::kMonitor, std::bind_front(get_server_status, services)});
}

}  // namespace spanfold::api
