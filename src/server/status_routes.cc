#include "base/counters.h"
#include "server/routes.h"

namespace spanfold::server {
namespace {

Reply say_ok(Request& /*request*/) { return {.content_type = "text/plain; charset=utf-8", .body = "ok\n"}; }

Reply get_metrics(Request& /*request*/) {
  std::string text;
  const Tally tally = recorded();
  for (const CounterInfo& info : kCounters) {
    const std::string labels = info.reason.empty() ? "" : fmt::format("{{reason=\"{}\"}}", info.reason);
    text += fmt::format("spanfold_{}_total{} {}\n", info.metric, labels, tally[info.counter]);
  }
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = text};
}

}  // namespace

void add_status_routes(Routes& routes, const Services& /*services*/) {
  routes.push_back({"GET", "/healthz", TokenScope::kNone, say_ok});
  routes.push_back({"GET", "/readyz", TokenScope::kNone, say_ok});
  routes.push_back({"GET", "/metrics", TokenScope::kAdmin, get_metrics});
}

}  // namespace spanfold::server
