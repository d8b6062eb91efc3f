#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "net/dispatcher.h"
#include "net/http/connection.h"
#include "net/http/parser.h"

namespace spanfold::net {

// One HTTP connection: it reads a request, has it handled, writes the reply, and starts over. It lives on the network
// thread, held by the work that it has under way. A read is pending even during a query, to notice the caller leaving.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  // A client may keep silent, or refuse to read, for `timeout`.
  HttpSession(std::unique_ptr<Connection> connection, Dispatcher& dispatcher, Duration timeout);

  void await_request();
  // Closes once the current request, if any, is answered.
  void stop_taking_requests();
  // Gives up on the request, unless it is telemetry that is being stored.
  void abandon();

 private:
  enum class State { kReadingHead, kReadingBody, kAnswering, kClosing };

  void read_more();
  void on_input(std::string_view bytes);
  void advance();
  void admit();
  void read_body();
  void refuse(Error error);
  void dispatch();

  // These run on the handler's thread.
  void answer(Outcome outcome);
  void answer_in_pieces(const Reply& reply);
  bool send_and_wait(std::string bytes);

  std::string head_of(const Reply& reply);
  void send_reply(Reply reply);
  void send(std::string bytes, std::function<void(bool)> done = {});
  void write_next();
  void conclude(bool intact);

  struct Output {
    std::string bytes;
    std::function<void(bool)> done;
  };

  const std::unique_ptr<Connection> connection_;
  Dispatcher& dispatcher_;
  const Duration timeout_;

  State state_ = State::kReadingHead;
  std::shared_ptr<Exchange> exchange_;
  std::optional<HttpParser> parser_;
  std::optional<Error> refusal_;       // To be sent once the body has been skipped.
  std::shared_ptr<HttpSession> self_;  // Held while a handler runs.

  std::string input_;
  bool reading_ = false;
  bool input_ended_ = false;
  std::deque<Output> output_;
  std::atomic<bool> last_request_ = false;
};

}  // namespace spanfold::net
