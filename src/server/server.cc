#include "server/server.h"

#include <algorithm>

#include "ingest/committer.h"
#include "server/grpc_server.h"
#include "server/http_server.h"

namespace spanfold::server {
namespace {

// How long queries and uploads may go on once the server is stopping.
constexpr Duration kGrace = std::chrono::seconds(5);

// Bodies and the rows made from them each get a part of the memory that always has room for the largest request.
uint64_t ingest_memory(const Options& options) { return std::max(options.store.limits.memory / 16, kLargestBody); }

}  // namespace

// In the order of their needs: each part outlives those below it.
struct Server::Parts {
  const Options options;
  store::Store store{options.store};
  Listener listener{options.listen, options.tls};
  BodyBudget budget{ingest_memory(options)};
  ingest::Committer committer{store, {.queue_bytes = ingest_memory(options)}};
  Gate gate{options.gate};
  Services services{store, committer};
  Dispatcher dispatcher{all_routes(services), gate, budget};
  std::optional<GrpcServer> grpc;
  std::optional<HttpServer> http;
};

Server::Server(Options options) : parts_(new Parts{std::move(options)}) {}

Server::~Server() {
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  if (parts_->http) parts_->http->wind_down();
  if (parts_->grpc) parts_->grpc->drain(kGrace);
  if (parts_->http) parts_->http->drain(deadline);
}

void Server::start() {
  const Options& options = parts_->options;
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
