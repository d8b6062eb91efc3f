#include "server/http_server.h"

#include "server/http_session.h"

namespace spanfold::server {

HttpServer::HttpServer(Listener& listener, Dispatcher& dispatcher, Duration patience)
    : listener_(listener), dispatcher_(dispatcher), patience_(patience) {
  listener_.start([this](std::unique_ptr<Link> link) { open_session(std::move(link)); });
}

HttpServer::~HttpServer() {
  wind_down();
  drain(std::chrono::steady_clock::now());
  listener_.join();
}

void HttpServer::open_session(std::unique_ptr<Link> link) {
  if (sessions_.size() >= dispatcher_.budgets().connections) {
    record(Counter::kRefusedConnection);
    return;
  }
  const auto end_session = [this](HttpSession* ended) {
    const std::scoped_lock lock(mutex_);
    sessions_.erase(ended);
    delete ended;
    session_ended_.notify_all();
  };
  const std::shared_ptr<HttpSession> session(new HttpSession(std::move(link), dispatcher_, patience_), end_session);
  {
    const std::scoped_lock lock(mutex_);
    sessions_.insert(session.get());
  }
  session->await_request();
}

void HttpServer::for_each_session(void (HttpSession::*act)()) {
  listener_.post([this, act] {
    for (HttpSession* session : sessions_) (session->*act)();
  });
}

void HttpServer::wind_down() {
  listener_.stop_accepting();
  for_each_session(&HttpSession::wind_down);
}

void HttpServer::drain(std::chrono::steady_clock::time_point deadline) {
  const auto drained = [this] { return sessions_.empty(); };
  std::unique_lock lock(mutex_);
  if (session_ended_.wait_until(lock, deadline, drained)) return;
  for_each_session(&HttpSession::abandon);
  session_ended_.wait(lock, drained);
}

}  // namespace spanfold::server
