#pragma once

#include <memory>
#include <stop_token>

#include "access/ingest_limit.h"
#include "net/body_budget.h"
#include "net/gate.h"
#include "net/router.h"
#include "net/traffic.h"
#include "net/worker_pool.h"

namespace spanfold::net {

// One request on its way from a transport to its handler and back.
struct Exchange {
  explicit Exchange(Budgets& budgets) : arriving(budgets.arriving), working(budgets.working), leaving(budgets.leaving) {
    request.cancel = caller_left.get_token();
  }

  Request request;
  const Route* route = nullptr;
  BodyBudget::Share arriving;
  BodyBudget::Share working;
  BodyBudget::Share leaving;
  std::stop_source caller_left;
  std::chrono::seconds retry_after{1};  // For a refusal that a retry may cure.
};

// What HTTP and gRPC have in common: routing, admission, and the threads that handlers run on. Thread-safe.
class Dispatcher {
 public:
  Dispatcher(Routes routes, Handler pages, const Gate& gate, Budgets& budgets, Traffic& traffic,
             access::IngestLimits& limits);

  const Origins& origins() const { return gate_.origins(); }
  Budgets& budgets() const { return budgets_; }

  // Routes a request by its head and checks the caller, before any of the body is read. Throws to refuse it.
  void admit(Exchange& exchange) const;
  // Throws unless an admitted request's body may grow to `size` bytes.
  void make_room(Exchange& exchange, uint64_t size) const;
  // Gives up on a request that won't be run, because of the exception that is being handled.
  Error refuse(Exchange& exchange);
  // Runs the handler of an admitted, whole request. `respond` is called once, on another thread.
  void run(std::shared_ptr<Exchange> exchange, Respond respond);

 private:
  void check_rates(Exchange& exchange) const;
  void charge(const Request& request) const;
  void handle(Exchange& exchange, const Respond& respond);
  void decompress_body(Exchange& exchange, formats::Compression compression) const;
  Outcome reserve_reply_memory(Exchange& exchange, Outcome outcome) const;
  void note_refusal(const Exchange& exchange, unsigned status, std::string_view reason);
  WorkerPool& pool_for(TokenScope scope);

  const Gate& gate_;
  Budgets& budgets_;
  Traffic& traffic_;
  Router router_;
  access::IngestLimits& limits_;

  // Apart, so that slow work of one kind never holds up another.
  WorkerPool open_pool_;
  WorkerPool ingest_pool_;
  WorkerPool query_pool_;
  WorkerPool admin_pool_;
  WorkerPool monitor_pool_;
};

// The exception that is being handled, as an Error. One that is Spanfold's own fault is logged.
Error current_error(const Exchange& exchange);

}  // namespace spanfold::net
