#pragma once

#include "alerts/receiver.h"
#include "base/json.h"
#include "net/paging.h"
#include "net/route.h"

namespace spanfold::access {
class IngestLimit;
class Tokens;
}  // namespace spanfold::access
namespace spanfold::errors {
class Heirs;
class MapLibrary;
}  // namespace spanfold::errors
namespace spanfold::store {
class Health;
class Store;
}  // namespace spanfold::store
namespace spanfold::ingest {
class Committer;
}

namespace spanfold::traces {
class Shaper;
}  // namespace spanfold::traces

namespace spanfold::net {
class BodyBudget;
class Traffic;
}  // namespace spanfold::net

namespace spanfold::api {

using net::DeferredHandler;
using net::Handler;
using net::json_reply;
using net::kAllTime;
using net::Outcome;
using net::Paging;
using net::Parameters;
using net::Reply;
using net::Request;
using net::Respond;
using net::Routes;
using net::TokenScope;
using net::Write;

struct Settings {
  bool keeps_all_logs = true;  // That name a trace. Otherwise only those that are errors.
  bool scrubs = true;          // Keeps secrets out of what Sentry's SDKs send.
  bool has_tls = false;
  uint64_t max_disk = 0;   // 0 is no limit.
  std::string public_url;  // Where people reach the server, without a slash at the end. May be empty.
  alerts::Receivers receivers;
  Duration alert_interval = std::chrono::seconds(30);
};

// What handlers work with. It outlives them.
struct Services {
  store::Store& store;
  ingest::Committer& committer;
  traces::Shaper& shaper;
  access::Tokens& tokens;
  access::IngestLimit& ingest_limit;
  store::Health& health;
  const net::BodyBudget& bodies;
  const net::Traffic& traffic;
  errors::MapLibrary& maps;
  const errors::Heirs& heirs;
  Settings settings;
  std::string url;  // For links: the public one, or else the one that it listens on.
  Timestamp started = now();
};

// The route table. Each subject has a file NAME_routes.cc, a line below, and a line in app/routes.cc:
//
//   void add_fruit_routes(Routes& routes, const Services& services) {
//     routes.push_back({"GET", "/api/v1/fruit/{id}", TokenScope::kRead, std::bind_front(get_fruit, services)});
//   }
void add_alert_routes(Routes& routes, const Services& services);
void add_error_routes(Routes& routes, const Services& services);
void add_export_routes(Routes& routes, const Services& services);
void add_import_routes(Routes& routes, const Services& services);
void add_jaeger_routes(Routes& routes, const Services& services);
void add_activity_routes(Routes& routes, const Services& services);
void add_activity_report_routes(Routes& routes, const Services& services);
void add_activity_write_routes(Routes& routes, const Services& services);
void add_erase_routes(Routes& routes, const Services& services);
void add_upkeep_routes(Routes& routes, const Services& services);
void add_otlp_routes(Routes& routes, const Services& services);
void add_sentry_routes(Routes& routes, const Services& services);
void add_sentry_cli_routes(Routes& routes, const Services& services);
void add_source_map_routes(Routes& routes, const Services& services);
void add_team_routes(Routes& routes, const Services& services);
void add_tempo_routes(Routes& routes, const Services& services);
void add_traceql_routes(Routes& routes, const Services& services);
void add_trace_routes(Routes& routes, const Services& services);
void add_facet_routes(Routes& routes, const Services& services);
void add_cause_routes(Routes& routes, const Services& services);
void add_status_routes(Routes& routes, const Services& services);
void add_token_routes(Routes& routes, const Services& services);
void add_zipkin_routes(Routes& routes, const Services& services);

}  // namespace spanfold::api
