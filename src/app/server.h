#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/routes.h"
#include "app/jobs.h"
#include "net/address.h"
#include "net/gate.h"
#include "store/store.h"

namespace spanfold::app {

struct Options {
  store::Options store;
  JobOptions jobs;
  net::Address listen{"127.0.0.1", 4318};
  std::optional<net::Address> grpc_listen;
  std::optional<net::TlsIdentity> tls;
  net::GateOptions gate;
  access::ConfiguredTokens tokens;
  // Serve without tokens, even if the store has some.
  bool no_auth = false;
  // Fill the store with a generated shop's data, and keep that coming.
  bool demo = false;
  api::Settings api;
  // Bytes a second that each tenant may send; 0 is no limit.
  uint64_t ingest_rate = 0;
  // The same for what it sends with browser tokens.
  uint64_t browser_rate = 0;
  // How long a client may stall in the middle of a request or a reply.
  Duration client_timeout = std::chrono::seconds(30);
};

// Spanfold as a whole: a store and its ports. Destruction finishes the requests that were accepted.
class Server {
 public:
  // Opens the store and binds the HTTP port, or throws.
  explicit Server(Options options);
  ~Server();

  // Begins to answer.
  void start();

  const api::Services& services() const;
  // Where a browser on this machine finds the pages.
  std::string url() const;
  // Once started, with a `grpc_listen`.
  const net::Address& grpc_address() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace spanfold::app
