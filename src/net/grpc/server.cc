#include "net/grpc/server.h"

#include <grpcpp/alarm.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <protozero/pbf_writer.hpp>

#include "base/status.h"
#include "formats/compression.h"

namespace spanfold::net {
namespace {

// A google.rpc.Status whose RetryInfo asks for a pause.
std::string retry_details(int code, const std::string& message, std::chrono::seconds pause) {
  std::string details;
  protozero::pbf_writer status(details);
  status.add_int32(1, code);
  status.add_string(2, message);
  protozero::pbf_writer any(status, 3);
  any.add_string(1, "type.googleapis.com/google.rpc.RetryInfo");
  protozero::pbf_writer retry_info(any, 2);
  protozero::pbf_writer(retry_info, 1).add_int64(1, pause.count());
  retry_info.commit();
  any.commit();
  return details;
}

grpc::Status grpc_status(const Error& error, std::chrono::seconds pause) {
  const int code = status_of(error.fault()).grpc;
  const std::string details = is_retryable(error.fault()) ? retry_details(code, error.what(), pause) : "";
  return {static_cast<grpc::StatusCode>(code), error.what(), details};
}

// The library hands a compressed message over as it is, without its mark. No OTLP request begins as these do.
std::string encoding_of_message(std::string_view message) {
  const formats::Compression announced = formats::compression_of(message);
  if (announced == formats::Compression::kGzip) return "gzip";
  if (announced == formats::Compression::kZstd) return "zstd";
  return message.starts_with('\x78') ? "deflate" : "";
}

class UnaryCall final : public grpc::ServerGenericBidiReactor {
 public:
  UnaryCall(grpc::GenericCallbackServerContext& context, Dispatcher& dispatcher, Duration timeout)
      : dispatcher_(dispatcher), exchange_(std::make_shared<Exchange>(dispatcher.budgets())) {
    Request& request = exchange_->request;
    request.method = kGrpc;
    request.path = context.method();
    for (const auto& [name, value] : context.client_metadata()) {
      request.headers.emplace(std::string(name.data(), name.size()), std::string(value.data(), value.size()));
    }
    request.headers["content-type"] = "application/x-protobuf";
    try {
      dispatcher_.admit(*exchange_);
    } catch (const std::exception&) {
      answer(std::unexpected(dispatcher_.refuse(*exchange_)));
      return;
    }
    if (exchange_->route->scope == TokenScope::kNone) {
      dispatch();
      return;
    }
    on_stall_.emplace(stalled_.get_token(), [&context] { context.TryCancel(); });
    alarm_.Set(std::chrono::system_clock::now() + timeout, [stalled = stalled_](bool rang) {
      if (rang) stalled.request_stop();
    });
    StartRead(&message_);
  }

  void OnReadDone(bool has_message) override {
    on_stall_.reset();
    Request& request = exchange_->request;
    try {
      std::vector<grpc::Slice> slices;
      if (!has_message || !message_.Dump(&slices).ok()) fail(Fault::kInvalid, "the call has no message");
      dispatcher_.make_room(*exchange_, message_.Length());
      request.body.reserve(message_.Length());
      for (const grpc::Slice& slice : slices)
        request.body.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
      message_.Clear();
      request.headers["content-encoding"] = encoding_of_message(request.body);
    } catch (const std::exception&) {
      answer(std::unexpected(dispatcher_.refuse(*exchange_)));
      return;
    }
    dispatch();
  }

  void OnCancel() override { exchange_->caller_left.request_stop(); }
  void OnDone() override { delete this; }

 private:
  void dispatch() {
    dispatcher_.run(exchange_, [this](const Outcome& outcome) { answer(outcome); });
  }

  void answer(const Outcome& outcome) {
    if (!outcome) {
      Finish(grpc_status(outcome.error(), exchange_->retry_after));
      return;
    }
    const grpc::Slice reply(outcome->body);
    message_ = grpc::ByteBuffer(&reply, 1);
    StartWriteAndFinish(&message_, {}, grpc::Status::OK);
  }

  Dispatcher& dispatcher_;
  std::shared_ptr<Exchange> exchange_;
  grpc::ByteBuffer message_;

  // The alarm may ring as the call ends, so it reaches the call only through a callback that can be withdrawn.
  std::stop_source stalled_;
  std::optional<std::stop_callback<std::function<void()>>> on_stall_;
  grpc::Alarm alarm_;
};

class RoutedService final : public grpc::CallbackGenericService {
 public:
  RoutedService(Dispatcher& dispatcher, Duration timeout) : dispatcher_(dispatcher), timeout_(timeout) {}

  grpc::ServerGenericBidiReactor* CreateReactor(grpc::GenericCallbackServerContext* context) override {
    return new UnaryCall(*context, dispatcher_, timeout_);
  }

 private:
  Dispatcher& dispatcher_;
  Duration timeout_;
};

std::shared_ptr<grpc::ServerCredentials> credentials(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->certificate});
  return grpc::SslServerCredentials(options);
}

}  // namespace

GrpcServer::GrpcServer(Address address, const std::optional<TlsIdentity>& tls, Dispatcher& dispatcher, Duration timeout)
    : address_(std::move(address)), service_(std::make_unique<RoutedService>(dispatcher, timeout)) {
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address_.text(), credentials(tls), &port);
  builder.RegisterCallbackGenericService(service_.get());
  builder.SetMaxReceiveMessageSize(static_cast<int>(dispatcher.budgets().largest_body));
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(dispatcher.budgets().arriving.limit()));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 100);
  // The library would inflate a message whole before it looks at its size.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // Otherwise a second server on the port would silently get half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  server_ = builder.BuildAndStart();
  if (!server_ || port == 0) {
    fail(Fault::kUnavailable, "can't listen on {}: choose another address with --grpc-listen", address_.text());
  }
  address_.port = static_cast<uint16_t>(port);
}

GrpcServer::~GrpcServer() { drain(Duration::zero()); }

void GrpcServer::drain(Duration grace) { server_->Shutdown(std::chrono::system_clock::now() + grace); }

}  // namespace spanfold::net
