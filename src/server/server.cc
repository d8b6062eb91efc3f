#include "server/server.h"

#include "ingest/committer.h"
#include "server/grpc_server.h"
#include "server/http_server.h"
#include "store/backup.h"
#include "store/health.h"

namespace spanfold::server {
namespace {

// How long queries and uploads may go on once the server is stopping.
constexpr Duration kGrace = std::chrono::seconds(5);

}  // namespace

// In the order of their needs: each part outlives those below it.
struct Server::Parts {
  const Options options;
  store::Store store{options.store};
  Listener listener{options.listen, options.tls};
  Budgets budgets{options.store.limits.memory};
  Traffic traffic;
  ingest::Committer committer{store, {.queue_bytes = options.store.limits.memory / 16}};
  access::Tokens tokens{store.engine(), options.tokens, !options.store.is_embedded()};
  access::IngestLimit ingest_limit{options.ingest_rate};
  store::Health health{store.engine()};
  Gate gate{options.gate, tokens};
  Services services{store, committer, tokens, ingest_limit, health, budgets.arriving, traffic};
  Dispatcher dispatcher{all_routes(services), gate, budgets, traffic, ingest_limit};
  std::optional<store::Upkeep> upkeep;
  std::optional<GrpcServer> grpc;
  std::optional<HttpServer> http;
};

Server::Server(Options options) : parts_(new Parts{std::move(options)}) {
  // A configuration that went missing must not open up what was closed.
  if (!parts_->tokens.required() && parts_->tokens.any_stored() && !parts_->options.no_auth) {
    fail(Fault::kInvalid, "this store has tokens: set --admin-token, or add --no-auth to serve it without them");
  }
}

Server::~Server() {
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  if (parts_->http) parts_->http->wind_down();
  if (parts_->grpc) parts_->grpc->drain(kGrace);
  if (parts_->http) parts_->http->drain(deadline);
}

void Server::start() {
  const Options& options = parts_->options;
  store::refuse_unfinished_restore(parts_->store);
  parts_->store.remember_retention();
  parts_->upkeep.emplace(parts_->store, options.upkeep, [this] { parts_->committer.forget_rows(); });
  if (options.grpc_listen)
    parts_->grpc.emplace(*options.grpc_listen, options.tls, parts_->dispatcher, options.patience);
  parts_->http.emplace(parts_->listener, parts_->dispatcher, options.patience);
}

const Services& Server::services() const { return parts_->services; }

std::string Server::url() const {
  Address address = parts_->listener.address();
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  return fmt::format("{}://{}", parts_->options.tls ? "https" : "http", address.text());
}

const Address& Server::grpc_address() const { return parts_->grpc->address(); }

}  // namespace spanfold::server
