#include "app/server.h"

#include "app/pages.h"
#include "app/routes.h"
#include "base/log.h"
#include "errors/layout/heirs.h"
#include "errors/sourcemaps/library.h"
#include "ingest/committer.h"
#include "net/grpc/server.h"
#include "net/http/server.h"
#include "settling/settler.h"
#include "store/backup/backup.h"
#include "store/upkeep/health.h"
#include "traces/layout/conversion.h"
#include "traces/layout/shaper.h"

namespace spanfold::app {
namespace {

// How long queries and uploads may go on once the server is stopping.
constexpr Duration kGrace = std::chrono::seconds(5);

// A small store is converted before anyone can see it lack a day. What is left is the job's.
void convert_if_quick(store::Store& store) {
  constexpr uint64_t kFewSpans = 200'000;
  constexpr size_t kFewDays = 40;
  if (store.unconverted_days().empty() || store.unconverted_days().size() > kFewDays ||
      traces::count_unconverted(store) > kFewSpans)
    return;
  try {
    store::Lease turn(store.leases(), lease_of(kConversionJob));
    if (turn.try_hold()) traces::convert_spans(store);
  } catch (const Error& error) {
    log::error("{}: {}", kConversionJob, error.what());
  }
}

std::string url_of(const net::Listener& listener, const Options& options) {
  net::Address address = listener.address();
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  return fmt::format("{}://{}", options.tls ? "https" : "http", address.text());
}

}  // namespace

// In the order of their needs: each part outlives those below it.
struct Server::Parts {
  const Options options;
  store::Store store{options.store};
  net::Listener listener{options.listen, options.tls};
  net::Budgets budgets{options.store.limits.memory};
  net::Traffic traffic;
  ingest::Committer committer{store, {.queue_bytes = options.store.limits.memory / 16}};
  traces::Shaper shaper;
  access::Tokens tokens{store.engine(), options.tokens, store.is_shared()};
  access::IngestLimits limits{access::IngestLimit(options.ingest_rate), access::IngestLimit(options.browser_rate)};
  errors::MapLibrary maps{store, options.store.limits.memory / 16};
  errors::Heirs heirs;
  store::Health health{store.engine()};
  net::Gate gate{options.gate, tokens};
  api::Services services{store,
                         committer,
                         shaper,
                         tokens,
                         limits.all,
                         health,
                         budgets.arriving,
                         traffic,
                         maps,
                         heirs,
                         options.api,
                         options.api.public_url.empty() ? url_of(listener, options) : options.api.public_url};
  net::Dispatcher dispatcher{all_routes(services), page_reply, gate, budgets, traffic, limits};
  std::optional<DemoFeed> demo;
  std::optional<Scheduler> scheduler;
  std::optional<net::GrpcServer> grpc;
  std::optional<net::HttpServer> http;
};

Server::Server(Options options) : parts_(new Parts{std::move(options)}) {
  // A configuration that went missing must not open up what was closed.
  if (!parts_->tokens.required() && parts_->tokens.any_stored() && !parts_->options.no_auth) {
    fail(Fault::kInvalid, "this store has tokens: set --admin-token, or add --no-auth to serve it without them");
  }
}

Server::~Server() {
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  if (parts_->http) parts_->http->stop_taking_requests();
  if (parts_->grpc) parts_->grpc->drain(kGrace);
  if (parts_->http) parts_->http->drain(deadline);
}

void Server::start() {
  const Options& options = parts_->options;
  store::refuse_unfinished_restore(parts_->store);
  convert_if_quick(parts_->store);
  parts_->heirs = errors::Heirs(parts_->store);
  if (options.demo) {
    parts_->demo.emplace(parts_->services);
    settling::Settler(parts_->store).run({});
  }
  parts_->store.remember_retention();
  parts_->health.check({});  // The start may have taken so long that the last check counts as timed out.
  parts_->scheduler.emplace(parts_->store.leases(),
                            all_jobs(parts_->services, options.jobs, parts_->demo ? &*parts_->demo : nullptr));
  if (options.grpc_listen)
    parts_->grpc.emplace(*options.grpc_listen, options.tls, parts_->dispatcher, options.client_timeout);
  parts_->http.emplace(parts_->listener, parts_->dispatcher, options.client_timeout);
}

const api::Services& Server::services() const { return parts_->services; }

std::string Server::url() const { return url_of(parts_->listener, parts_->options); }

const net::Address& Server::grpc_address() const { return parts_->grpc->address(); }

}  // namespace spanfold::app
