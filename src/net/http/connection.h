#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/time.h"
#include "net/address.h"

// The network beneath HTTP: TCP, TLS and the one thread that serves every connection.
namespace spanfold::net {

// One connection. All but `post` is for the network thread, where the callbacks run too. It may have one read and one
// write under way, and must outlive them.
class Connection {
 public:
  virtual ~Connection() = default;

  // Gives some bytes, valid during the call, or none at the end.
  virtual void read(std::function<void(std::string_view)> done) = 0;
  // The bytes must stay valid until `done`, which tells whether all of them went out. A peer that takes none for
  // `timeout` is dropped.
  virtual void write(std::string_view bytes, Duration timeout, std::function<void(bool)> done) = 0;

  // Closes the connection after `delay`, unless this is called again first. Nothing means never.
  virtual void close_after(std::optional<Duration> delay) = 0;
  // Tells the peer that nothing more will be written.
  virtual void finish_writing() = 0;
  // Ends the read and the write that are under way.
  virtual void close() = 0;

  // Runs `task` on the network thread.
  virtual void post(std::function<void()> task) = 0;
};

class Listener {
 public:
  // Binds at once, and throws if it can't.
  Listener(const Address& address, const std::optional<TlsIdentity>& tls);
  ~Listener();

  // With the port that was given for port 0.
  const Address& address() const;

  // Starts the network thread.
  void start(std::function<void(std::unique_ptr<Connection>)> on_connection);
  void post(std::function<void()> task);
  // Closes the port. The connections go on.
  void stop_accepting();
  // Ends the network thread, once no connection has work under way.
  void join();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace spanfold::net
