#include "net/http/server.h"

#include "net/http/session.h"

namespace spanfold::net {

HttpServer::HttpServer(Listener& listener, Dispatcher& dispatcher, Duration timeout)
    : listener_(listener), dispatcher_(dispatcher), timeout_(timeout) {
  listener_.start([this](std::unique_ptr<Connection> connection) { open_session(std::move(connection)); });
}

HttpServer::~HttpServer() {
  stop_taking_requests();
  drain(std::chrono::steady_clock::now());
  listener_.join();
}

void HttpServer::open_session(std::unique_ptr<Connection> connection) {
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
  const std::shared_ptr<HttpSession> session(new HttpSession(std::move(connection), dispatcher_, timeout_),
                                             end_session);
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

void HttpServer::stop_taking_requests() {
  listener_.stop_accepting();
  for_each_session(&HttpSession::stop_taking_requests);
}

void HttpServer::drain(std::chrono::steady_clock::time_point deadline) {
  const auto drained = [this] { return sessions_.empty(); };
  std::unique_lock lock(mutex_);
  if (session_ended_.wait_until(lock, deadline, drained)) return;
  for_each_session(&HttpSession::abandon);
  session_ended_.wait(lock, drained);
}

}  // namespace spanfold::net
