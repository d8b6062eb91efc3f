#include "net/http/connection.h"

#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/error.h"
#include "base/log.h"

namespace spanfold::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;
using Transferred = std::function<void(error_code, size_t)>;

class SocketConnection final : public Connection {
 public:
  SocketConnection(Socket socket, asio::ssl::context* tls)
      : socket_(std::make_shared<Socket>(std::move(socket))),
        close_timer_(socket_->get_executor()),
        write_timer_(socket_->get_executor()) {
    if (tls) tls_.emplace(*socket_, *tls);
    std::ignore = socket_->set_option(tcp::no_delay(true), ignored_);
  }

  void read(std::function<void(std::string_view)> done) override {
    if (tls_ && !std::exchange(handshake_begun_, true)) {
      tls_->async_handshake(asio::ssl::stream_base::server,
                            [this, done = std::move(done)](error_code error) { error ? done({}) : read(done); });
      return;
    }
    Transferred on_read = [this, done = std::move(done)](error_code, size_t size) { done({input_.data(), size}); };
    tls_ ? tls_->async_read_some(asio::buffer(input_), std::move(on_read))
         : socket_->async_read_some(asio::buffer(input_), std::move(on_read));
  }

  void write(std::string_view bytes, Duration timeout, std::function<void(bool)> done) override {
    close_when(write_timer_, timeout);
    Transferred on_written = [=, this, done = std::move(done)](error_code error, size_t size) {
      write_timer_.cancel();
      error || size == bytes.size() ? done(!error) : write(bytes.substr(size), timeout, done);
    };
    const asio::const_buffer buffer(bytes.data(), bytes.size());
    tls_ ? tls_->async_write_some(buffer, std::move(on_written))
         : socket_->async_write_some(buffer, std::move(on_written));
  }

  void close_after(std::optional<Duration> delay) override {
    close_timer_.cancel();
    if (delay) close_when(close_timer_, *delay);
  }

  void finish_writing() override { std::ignore = socket_->shutdown(Socket::shutdown_send, ignored_); }
  void close() override { std::ignore = socket_->close(ignored_); }
  void post(std::function<void()> task) override { asio::post(Executor(executor_), std::move(task)); }

 private:
  // A timer's handler may run after the connection is gone.
  void close_when(Timer& timer, Duration delay) {
    timer.expires_after(delay);
    timer.async_wait([weak = std::weak_ptr(socket_)](error_code error) {
      if (const auto socket = weak.lock(); socket && !error) std::ignore = socket->close(error);
    });
  }

  std::shared_ptr<Socket> socket_;
  const Executor executor_ = socket_->get_executor();
  std::optional<asio::ssl::stream<Socket&>> tls_;
  bool handshake_begun_ = false;
  Timer close_timer_;
  Timer write_timer_;
  error_code ignored_;
  std::array<char, 32'768> input_;
};

asio::ssl::context tls_context(const TlsIdentity& identity) {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  context.set_password_callback([](size_t, asio::ssl::context::password_purpose) { return std::string(); });
  error_code error;
  if (context.use_certificate_chain(asio::buffer(identity.certificate), error)) {
    fail(Fault::kInvalid, "--tls-cert must be a certificate chain in PEM: {}", error.message());
  }
  if (context.use_private_key(asio::buffer(identity.key), asio::ssl::context::pem, error) ||
      SSL_CTX_check_private_key(context.native_handle()) != 1) {
    fail(Fault::kInvalid, "--tls-key must be the certificate's own key, in PEM and without a passphrase");
  }
  return context;
}

}  // namespace

class Listener::Loop {
 public:
  Loop(const Address& wanted, const std::optional<TlsIdentity>& identity) {
    if (identity) tls = tls_context(*identity);
    try {
      const auto found = tcp::resolver(context).resolve(wanted.host, std::to_string(wanted.port));
      acceptor = {context.get_executor(), found.begin()->endpoint()};
      address = {wanted.host, acceptor.local_endpoint().port()};
    } catch (const boost::system::system_error& error) {
      fail(Fault::kUnavailable, "can't listen on {}: {}; choose another address with --listen", wanted.text(),
           error.code().message());
    }
  }

  void accept() {
    acceptor.async_accept(context, [this](error_code error, Socket socket) {
      if (!acceptor.is_open()) return;
      if (!error) {
        on_connection(std::make_unique<SocketConnection>(std::move(socket), tls ? &*tls : nullptr));
        accept();
        return;
      }
      // Most likely out of file descriptors, which trying again at once wouldn't cure.
      log::warning("can't accept a connection: {}", error.message());
      pause.expires_after(std::chrono::milliseconds(500));
      pause.async_wait([this](error_code) { accept(); });
    });
  }

  void run() {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception& error) {
        log::error("serving a connection failed: {}", error.what());
      }
    }
  }

  std::optional<asio::ssl::context> tls;
  asio::io_context context{1};
  asio::executor_work_guard<Executor> work{context.get_executor()};
  asio::basic_socket_acceptor<tcp, Executor> acceptor{context};
  Timer pause{context};
  Address address;
  std::function<void(std::unique_ptr<Connection>)> on_connection;
  std::thread thread;
};

Listener::Listener(const Address& address, const std::optional<TlsIdentity>& tls)
    : loop_(std::make_unique<Loop>(address, tls)) {}

Listener::~Listener() = default;

const Address& Listener::address() const { return loop_->address; }

void Listener::start(std::function<void(std::unique_ptr<Connection>)> on_connection) {
  loop_->on_connection = std::move(on_connection);
  loop_->accept();
  loop_->thread = std::thread(&Loop::run, loop_.get());
}

void Listener::post(std::function<void()> task) { asio::post(loop_->context.get_executor(), std::move(task)); }

void Listener::stop_accepting() {
  post([this] { loop_->acceptor.close(); });
}

void Listener::join() {
  loop_->work.reset();
  loop_->thread.join();
}

}  // namespace spanfold::net
