#pragma once

#include "server/route.h"

namespace spanfold::access {
class IngestLimit;
class Tokens;
}  // namespace spanfold::access
namespace spanfold::store {
class Health;
class Store;
}  // namespace spanfold::store
namespace spanfold::ingest {
class Committer;
}

namespace spanfold::server {

class BodyBudget;
class Traffic;

// What handlers work with. It outlives them.
struct Services {
  store::Store& store;
  ingest::Committer& committer;
  access::Tokens& tokens;
  access::IngestLimit& ingest_limit;
  const store::Health& health;
  const BodyBudget& bodies;
  const Traffic& traffic;
  Timestamp started = now();
};

// The route table. Each subject has a file NAME_routes.cc, a line below, and a line in routes.cc:
//
//   void add_fruit_routes(Routes& routes, const Services& services) {
//     routes.push_back({"GET", "/api/v1/fruit/{id}", TokenScope::kRead, std::bind_front(get_fruit, services)});
//   }
Routes all_routes(const Services& services);

void add_error_routes(Routes& routes, const Services& services);
void add_export_routes(Routes& routes, const Services& services);
void add_import_routes(Routes& routes, const Services& services);
void add_jaeger_routes(Routes& routes, const Services& services);
void add_activity_routes(Routes& routes, const Services& services);
void add_activity_write_routes(Routes& routes, const Services& services);
void add_erase_routes(Routes& routes, const Services& services);
void add_upkeep_routes(Routes& routes, const Services& services);
void add_otlp_routes(Routes& routes, const Services& services);
void add_trace_routes(Routes& routes, const Services& services);
void add_facet_routes(Routes& routes, const Services& services);
void add_status_routes(Routes& routes, const Services& services);
void add_token_routes(Routes& routes, const Services& services);

}  // namespace spanfold::server
