#include "net/dispatcher.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "formats/compression.h"

namespace spanfold::net {
namespace {

// The socket's own buffer takes a reply of this size at once.
constexpr uint64_t kSmallReply = 64 * kKiB;

constexpr uint64_t kLargestUnauthenticatedBody = 2 * kMiB;

void drop_body(Exchange& exchange) {
  std::string().swap(exchange.request.body);
  exchange.arriving.release();
}

Traffic::Name traffic_name(const Exchange& exchange) { return {exchange.route->method, exchange.route->path}; }

// What isn't HTTP at all has no route, and is most often an exporter on the wrong port.
bool looks_like_telemetry(const Exchange& exchange) {
  const Request& request = exchange.request;
  if (exchange.route == nullptr || is_for_telemetry(exchange.route->scope)) return true;
  if (!exchange.route->may_be_telemetry || request.method == "GET" || request.method == "HEAD") return false;
  return exchange.route->method == "OPTIONS" || !request.path.starts_with("/api/v1/");
}

size_t threads_per_core(size_t each, size_t least, size_t most) {
  return std::clamp(each * std::thread::hardware_concurrency(), least, most);
}

}  // namespace

Dispatcher::Dispatcher(Routes routes, Handler pages, const Gate& gate, Budgets& budgets, Traffic& traffic,
                       access::IngestLimits& limits)
    : gate_(gate),
      budgets_(budgets),
      traffic_(traffic),
      router_(std::move(routes), std::move(pages), gate.origins()),
      limits_(limits),
      open_pool_(2),
      ingest_pool_(threads_per_core(1, 2, 8)),
      query_pool_(std::min(threads_per_core(2, 8, 32), budgets.queries)),
      admin_pool_(4),
      monitor_pool_(2) {}

void Dispatcher::admit(Exchange& exchange) const {
  exchange.route = &router_.find(exchange.request);
  exchange.request.largest_body = budgets_.largest_body;
  gate_.admit(exchange.request, *exchange.route);
  if (is_for_telemetry(exchange.route->scope) && !exchange.request.authenticates_by_body) check_rates(exchange);
}

void Dispatcher::check_rates(Exchange& exchange) const {
  const Tenant& tenant = exchange.request.tenant;
  const auto check = [&](const access::IngestLimit& limit, std::string_view flag) {
    const auto pause = limit.pause_for(tenant);
    if (pause == Duration::zero()) return;
    exchange.retry_after = pause;
    record(Counter::kRefusedRate);
    fail(Fault::kOverloaded, "the tenant {} is over its limit of {} a second: send less, or raise {}", tenant.name(),
         format_size(limit.rate()), flag);
  };
  check(limits_.all, "--ingest-limit");
  if (exchange.request.scope == TokenScope::kBrowser) check(limits_.browsers, "--browser-limit");
}

void Dispatcher::charge(const Request& request) const {
  // A flood of small events costs far more than their bytes.
  constexpr uint64_t kLeastOfBrowser = 10 * kKiB;
  limits_.all.charge(request.tenant, request.body.size());
  if (request.scope == TokenScope::kBrowser)
    limits_.browsers.charge(request.tenant, std::max(request.body.size(), kLeastOfBrowser));
}

void Dispatcher::make_room(Exchange& exchange, uint64_t size) const {
  if (size > budgets_.largest_body) {
    fail(Fault::kTooLarge, "the body is over {}, as sent or decompressed: send it in smaller parts{}",
         format_size(budgets_.largest_body), budgets_.largest_body < kLargestBody ? ", or raise --max-memory" : "");
  }
  if (exchange.request.authenticates_by_body && size > kLargestUnauthenticatedBody) {
    fail(Fault::kUnauthorized, "a body of over {} needs its token before it, such as an envelope's ?sentry_key=",
         format_size(kLargestUnauthenticatedBody));
  }
  // No route that is open to all reads a body, and strangers must not take the senders' room.
  exchange.route->scope == TokenScope::kNone ? drop_body(exchange) : exchange.arriving.resize(size);
}

Error Dispatcher::refuse(Exchange& exchange) {
  Error error = current_error(exchange);
  drop_body(exchange);
  if (exchange.route) traffic_.refuse(traffic_name(exchange), http_status(error.fault()));
  note_refusal(exchange, http_status(error.fault()), error.what());
  return error;
}

void Dispatcher::run(std::shared_ptr<Exchange> exchange, Respond respond) {
  using Clock = std::chrono::steady_clock;
  const Traffic::Name name = traffic_name(*exchange);
  traffic_.begin(name);
  Respond counted = [this, exchange, name, respond = std::move(respond), began = Clock::now()](Outcome outcome) {
    exchange->working.release();
    outcome = reserve_reply_memory(*exchange, std::move(outcome));
    traffic_.end(name, outcome ? outcome->status : http_status(outcome.error().fault()), Clock::now() - began);
    if (!outcome) note_refusal(*exchange, http_status(outcome.error().fault()), outcome.error().what());
    if (outcome && outcome->status == 405) note_refusal(*exchange, 405, "this route takes another method");
    respond(std::move(outcome));
  };
  WorkerPool& pool = pool_for(exchange->route->scope);
  pool.post([this, exchange = std::move(exchange), counted = std::move(counted)] {
    handle(*exchange, counted);
    drop_body(*exchange);
  });
}

void Dispatcher::handle(Exchange& exchange, const Respond& respond) {
  Request& request = exchange.request;
  const Route& route = *exchange.route;
  Outcome outcome;
  try {
    if (route.scope == TokenScope::kRead && request.cancel.stop_requested()) fail(Fault::kCancelled, "the caller left");
    decompress_body(exchange, formats::compression_named(request.header("content-encoding")));
    if (route.unwrap != nullptr) decompress_body(exchange, route.unwrap(request.body));
    if (request.authenticates_by_body) {
      gate_.admit_by_body(request, route.scope);
      if (is_for_telemetry(route.scope)) check_rates(exchange);
    }
    request.reserve = [&exchange](uint64_t size) {
      exchange.working.resize(std::max(size, exchange.request.body.size()));
    };
    request.reserve(0);
    if (is_for_telemetry(route.scope)) charge(request);
    if (const auto* deferred = std::get_if<DeferredHandler>(&route.handler)) {
      (*deferred)(request, respond);
      return;
    }
    outcome = std::get<Handler>(route.handler)(request);
  } catch (const std::exception&) {
    outcome = std::unexpected(current_error(exchange));
  }
  respond(std::move(outcome));
}

// The result takes its room as it grows, so bodies that are small on the wire can't outgrow the budget.
void Dispatcher::decompress_body(Exchange& exchange, formats::Compression compression) const {
  Request& request = exchange.request;
  if (compression == formats::Compression::kNone || request.body.empty()) return;
  formats::MemoryStream packed(request.body);
  const auto pieces = formats::decompressing(packed, compression);
  std::string body;
  for (std::string_view piece = pieces->next(); !piece.empty(); piece = pieces->next()) {
    make_room(exchange, std::max(request.body.size(), body.size() + piece.size()));
    body += piece;
  }
  request.body = std::move(body);
}

Outcome Dispatcher::reserve_reply_memory(Exchange& exchange, Outcome outcome) const {
  if (!outcome || outcome->body.size() <= kSmallReply) return outcome;
  try {
    // A reply of any size can go out, and no single one keeps the others waiting.
    exchange.leaving.resize(std::min<uint64_t>(outcome->body.size(), budgets_.leaving.limit() / 2));
    return outcome;
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

void Dispatcher::note_refusal(const Exchange& exchange, unsigned status, std::string_view reason) {
  if (status == http_status(Fault::kCancelled) || !looks_like_telemetry(exchange)) return;
  constexpr size_t kLongestPath = 200;
  const Request& request = exchange.request;
  const bool is_http = exchange.route != nullptr;
  traffic_.refusals().add(
      {.tenant = is_http ? gate_.sender_of(request) : std::nullopt,
       .route = is_http ? printable(request.method + ' ' + request.path.substr(0, kLongestPath)) : "",
       .status = status,
       .reason = printable(reason),
       .time = now()});
}

WorkerPool& Dispatcher::pool_for(TokenScope scope) {
  if (scope == TokenScope::kNone) return open_pool_;
  if (is_for_telemetry(scope)) return ingest_pool_;
  if (scope == TokenScope::kMonitor) return monitor_pool_;
  return scope == TokenScope::kRead ? query_pool_ : admin_pool_;
}

Error current_error(const Exchange& exchange) {
  const Request& request = exchange.request;
  Error error = [] {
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
    // Senders drop their data on a 500.
    if (exchange.route && is_for_telemetry(exchange.route->scope)) return {Fault::kUnavailable, error.what()};
  }
  return error;
}

}  // namespace spanfold::net
