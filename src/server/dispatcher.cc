#include "server/dispatcher.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "formats/compression.h"

namespace spanfold::server {
namespace {

void undo_encoding(Exchange& exchange) {
  Request& request = exchange.request;
  const auto compression = formats::compression_named(request.header("content-encoding"));
  if (compression == formats::Compression::kNone || request.body.empty()) return;
  request.body = formats::decompress(request.body, compression, kLargestBody);
  exchange.share.resize(request.body.size());
}

void handle(const std::shared_ptr<Exchange>& exchange, const Respond& respond) {
  Request& request = exchange->request;
  Outcome outcome;
  try {
    const bool is_query = exchange->route->scope == TokenScope::kRead;
    if (is_query && request.cancel.stop_requested()) fail(Fault::kCancelled, "the caller left");
    undo_encoding(*exchange);
    if (const auto* deferred = std::get_if<DeferredHandler>(&exchange->route->handler)) {
      (*deferred)(request, [exchange, respond](Outcome later) { respond(std::move(later)); });
      return;
    }
    outcome = std::get<Handler>(exchange->route->handler)(request);
  } catch (const std::exception&) {
    outcome = std::unexpected(current_error(request));
  }
  respond(std::move(outcome));
}

size_t threads_per_core(size_t each, size_t least, size_t most) {
  return std::clamp(each * std::thread::hardware_concurrency(), least, most);
}

}  // namespace

Dispatcher::Dispatcher(Routes routes, const Gate& gate, BodyBudget& budget)
    : gate_(gate),
      budget_(budget),
      router_(std::move(routes), gate),
      open_pool_(2),
      ingest_pool_(threads_per_core(1, 2, 8)),
      query_pool_(threads_per_core(2, 8, 32)),
      admin_pool_(4) {}

void Dispatcher::admit(Exchange& exchange) const {
  exchange.route = &router_.find(exchange.request);
  gate_.admit(exchange.request, exchange.route->scope);
}

void Dispatcher::make_room(Exchange& exchange, uint64_t size) {
  if (size > kLargestBody) {
    fail(Fault::kTooLarge, "the body is over {}: send it in smaller parts", format_size(kLargestBody));
  }
  exchange.share.resize(size);
}

void Dispatcher::run(std::shared_ptr<Exchange> exchange, Respond respond) {
  WorkerPool& pool = pool_for(exchange->route->scope);
  pool.post([exchange = std::move(exchange), respond = std::move(respond)] {
    handle(exchange, respond);
    std::string().swap(exchange->request.body);
    exchange->share.release();
  });
}

WorkerPool& Dispatcher::pool_for(TokenScope scope) {
  if (scope == TokenScope::kNone) return open_pool_;
  if (scope == TokenScope::kIngest) return ingest_pool_;
  return scope == TokenScope::kRead ? query_pool_ : admin_pool_;
}

Error current_error(const Request& request) {
  const Error error = [] {
    try {
      throw;
    } catch (const Error& thrown) {
      return thrown;
    } catch (const std::bad_alloc&) {
      return Error(Fault::kUnavailable, "the server is short of memory: try again later");
    } catch (const std::exception& thrown) {
      return Error(Fault::kInternal, thrown.what());
    }
  }();
  if (error.fault() == Fault::kInternal) {
    log::error("{} {}: {}", request.method, printable(request.path), printable(error.what()));
  }
  return error;
}

}  // namespace spanfold::server
