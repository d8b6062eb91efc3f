#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "net/address.h"
#include "net/dispatcher.h"

namespace grpc {
class CallbackGenericService;
class Server;
}  // namespace grpc

namespace spanfold::net {

// Serves the table's kGrpc routes as unary calls.
class GrpcServer {
 public:
  // Binds and serves at once, or throws. A call's message must arrive within `timeout`.
  GrpcServer(Address address, const std::optional<TlsIdentity>& tls, Dispatcher& dispatcher, Duration timeout);
  ~GrpcServer();

  // With the port that was given for port 0.
  const Address& address() const { return address_; }

  // Takes no more calls, and waits for those under way. After `grace` their callers are cut off.
  void drain(Duration grace);

 private:
  Address address_;
  std::unique_ptr<grpc::CallbackGenericService> service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace spanfold::net
