#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>

#include "net/dispatcher.h"
#include "net/http/connection.h"

namespace spanfold::net {

class HttpSession;

class HttpServer {
 public:
  // Serves at once. A client may keep silent, or refuse to read, for `timeout`.
  HttpServer(Listener& listener, Dispatcher& dispatcher, Duration timeout);
  ~HttpServer();

  // Takes no more requests.
  void stop_taking_requests();
  // Waits for the requests under way. From `deadline` on, it waits only for telemetry that is being stored.
  void drain(std::chrono::steady_clock::time_point deadline);

 private:
  void open_session(std::unique_ptr<Connection> connection);
  void for_each_session(void (HttpSession::*act)());

  Listener& listener_;
  Dispatcher& dispatcher_;
  const Duration timeout_;

  std::mutex mutex_;
  std::condition_variable session_ended_;
  std::set<HttpSession*> sessions_;  // Changed only on the network thread.
};

}  // namespace spanfold::net
