#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>

#include "server/dispatcher.h"
#include "server/link.h"

namespace spanfold::server {

class HttpSession;

class HttpServer {
 public:
  // Serves at once. A client may keep silent, or refuse to read, for `patience`.
  HttpServer(Listener& listener, Dispatcher& dispatcher, Duration patience);
  ~HttpServer();

  // Takes no more requests.
  void wind_down();
  // Waits for the requests under way. From `deadline` on, it waits only for telemetry that is being stored.
  void drain(std::chrono::steady_clock::time_point deadline);

 private:
  void open_session(std::unique_ptr<Link> link);
  void for_each_session(void (HttpSession::*act)());

  Listener& listener_;
  Dispatcher& dispatcher_;
  const Duration patience_;

  std::mutex mutex_;
  std::condition_variable session_ended_;
  std::set<HttpSession*> sessions_;  // Changed only on the network thread.
};

}  // namespace spanfold::server
