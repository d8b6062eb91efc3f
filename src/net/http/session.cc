#include "net/http/session.h"

#include <future>

#include "base/text.h"
#include "net/http/outcome.h"
#include "net/http/serializer.h"

namespace spanfold::net {
namespace {

// Longer than the idle time of common clients and proxies, so that they are the ones to close.
constexpr Duration kIdleTime = std::chrono::minutes(2);
// However steadily it trickles, a body must arrive within this many times the timeout.
constexpr int kTimeoutsPerBody = 10;
constexpr size_t kMostReadAhead = 64 * kKiB;

bool expects_continue(const Request& request) { return equals_any_case(request.header("expect"), "100-continue"); }

}  // namespace

HttpSession::HttpSession(std::unique_ptr<Connection> connection, Dispatcher& dispatcher, Duration timeout)
    : connection_(std::move(connection)), dispatcher_(dispatcher), timeout_(timeout) {}

void HttpSession::await_request() {
  connection_->close_after(exchange_ && input_.empty() ? kIdleTime : timeout_);
  state_ = State::kReadingHead;
  exchange_ = std::make_shared<Exchange>(dispatcher_.budgets());
  parser_.emplace(exchange_->request);
  advance();
}

void HttpSession::stop_taking_requests() {
  last_request_ = true;
  if (state_ == State::kReadingHead || state_ == State::kClosing) connection_->close();
}

void HttpSession::abandon() {
  if (state_ == State::kAnswering && exchange_->route && is_for_telemetry(exchange_->route->scope)) return;
  exchange_->caller_left.request_stop();
  connection_->close();
}

void HttpSession::read_more() {
  if (reading_ || input_ended_ || input_.size() > kMostReadAhead) return;
  reading_ = true;
  connection_->read([self = shared_from_this()](std::string_view bytes) { self->on_input(bytes); });
}

void HttpSession::on_input(std::string_view bytes) {
  reading_ = false;
  if (bytes.empty()) {
    input_ended_ = true;
    exchange_->caller_left.request_stop();
    return;
  }
  const bool begins_request = state_ == State::kReadingHead && input_.empty() && exchange_->request.method.empty();
  if (begins_request) connection_->close_after(timeout_);
  if (state_ != State::kClosing) input_.append(bytes);
  advance();
}

void HttpSession::advance() {
  try {
    if (state_ == State::kReadingHead) {
      parser_->consume(input_);
      if (parser_->has_head()) admit();
    }
    if (state_ == State::kReadingBody) read_body();
  } catch (const std::exception&) {
    refuse(dispatcher_.refuse(*exchange_));
  }
  if (input_.empty()) input_.shrink_to_fit();  // Thousands of connections may be waiting.
  read_more();
}

void HttpSession::admit() {
  if (!parser_->keep_alive() || !parser_->is_http_1_1()) last_request_ = true;
  dispatcher_.admit(*exchange_);
  // Refuses early what can't fit. Only the bytes that do arrive keep their room.
  dispatcher_.make_room(*exchange_, parser_->content_length().value_or(0));
  state_ = State::kReadingBody;
  if (expects_continue(exchange_->request)) send(serialize_continue());
}

void HttpSession::read_body() {
  std::string& body = exchange_->request.body;
  parser_->consume(input_);
  refusal_ ? std::string().swap(body) : dispatcher_.make_room(*exchange_, body.size());
  const Duration spent = std::chrono::steady_clock::now() - exchange_->request.received;
  connection_->close_after(std::min(timeout_, kTimeoutsPerBody * timeout_ - spent));
  if (parser_->is_done()) refusal_ ? refuse(*refusal_) : dispatch();
}

void HttpSession::refuse(Error error) {
  // A sender that will be back keeps its connection, or overload would also bring a handshake for every request.
  if (error.fault() == Fault::kOverloaded && !parser_->is_done() && !expects_continue(exchange_->request)) {
    refusal_ = std::move(error);
    state_ = State::kReadingBody;
    advance();
    return;
  }
  refusal_.reset();
  state_ = State::kAnswering;
  if (!parser_->is_done()) last_request_ = true;
  connection_->close_after(std::nullopt);
  send_reply(finish_for_http(std::unexpected(std::move(error)), *exchange_, dispatcher_.origins()));
}

void HttpSession::dispatch() {
  state_ = State::kAnswering;
  connection_->close_after(std::nullopt);
  self_ = shared_from_this();
  dispatcher_.run(exchange_, [this](Outcome outcome) { answer(std::move(outcome)); });
}

void HttpSession::answer(Outcome outcome) {
  Reply reply = finish_for_http(std::move(outcome), *exchange_, dispatcher_.origins());
  if (reply.stream && exchange_->request.method != "HEAD") {
    answer_in_pieces(reply);
  } else {
    connection_->post([this, reply = std::move(reply)]() mutable { send_reply(std::move(reply)); });
  }
}

void HttpSession::answer_in_pieces(const Reply& reply) {
  const bool chunked = parser_->is_http_1_1();
  std::string unsent_head = head_of(reply);
  const auto send_piece = [&](std::string_view piece) {
    const std::string head = std::exchange(unsent_head, {});
    if (!send_and_wait(head + (chunked ? serialize_chunk(piece) : std::string(piece)))) {
      fail(Fault::kCancelled, "the caller left");
    }
  };
  bool intact = true;
  try {
    reply.stream([&](std::string_view piece) {
      if (!piece.empty()) send_piece(piece);
    });
    send_piece({});
  } catch (const std::exception&) {
    const Error error = current_error(*exchange_);
    if (!unsent_head.empty()) {
      answer(std::unexpected(error));
      return;
    }
    intact = false;
  }
  connection_->post([this, intact] { conclude(intact); });
}

bool HttpSession::send_and_wait(std::string bytes) {
  const auto sent = std::make_shared<std::promise<bool>>();
  auto result = sent->get_future();
  connection_->post([this, &bytes, sent] { send(std::move(bytes), [sent](bool whole) { sent->set_value(whole); }); });
  return result.get();
}

std::string HttpSession::head_of(const Reply& reply) {
  const Framing of_stream = parser_->is_http_1_1() ? Framing::kChunks : Framing::kUntilClose;
  return serialize_head(reply, reply.stream ? of_stream : Framing::kLength, last_request_);
}

void HttpSession::send_reply(Reply reply) {
  const std::string head = head_of(reply);
  if (exchange_->request.method == "HEAD") reply.body.clear();
  send(std::move(reply.body.insert(0, head)), [this](bool whole) { conclude(whole); });
}

void HttpSession::send(std::string bytes, std::function<void(bool)> done) {
  output_.push_back({std::move(bytes), std::move(done)});
  if (output_.size() == 1) write_next();
}

void HttpSession::write_next() {
  connection_->write(output_.front().bytes, timeout_, [this, self = shared_from_this()](bool whole) {
    const auto done = std::move(output_.front().done);
    output_.pop_front();
    if (!output_.empty()) write_next();
    if (done) done(whole);
  });
}

void HttpSession::conclude(bool intact) {
  const auto self = std::move(self_);
  if (intact && !last_request_) {
    await_request();
    return;
  }
  state_ = State::kClosing;
  if (!intact || parser_->is_done()) {
    connection_->close();
    return;
  }
  // Closing on a client that is still sending would reset the connection, and lose it the reply.
  input_.clear();
  connection_->finish_writing();
  connection_->close_after(timeout_);
  read_more();
}

}  // namespace spanfold::net
