#pragma once

#include <memory>
#include <stop_token>

#include "server/body_budget.h"
#include "server/gate.h"
#include "server/router.h"
#include "server/worker_pool.h"

namespace spanfold::server {

// One request on its way from a transport to its handler and back.
struct Exchange {
  explicit Exchange(BodyBudget& budget) : share(budget) { request.cancel = caller_left.get_token(); }

  Request request;
  const Route* route = nullptr;
  BodyBudget::Share share;
  std::stop_source caller_left;
};

// What HTTP and gRPC have in common: routing, admission, and the threads that handlers run on. Thread-safe.
class Dispatcher {
 public:
  Dispatcher(Routes routes, const Gate& gate, BodyBudget& budget);

  const Gate& gate() const { return gate_; }
  BodyBudget& budget() const { return budget_; }

  // Routes a request by its head and checks the caller, before any of the body is read. Throws to refuse it.
  void admit(Exchange& exchange) const;
  // Throws unless an admitted request's body may grow to `size` bytes.
  static void make_room(Exchange& exchange, uint64_t size);
  // Runs the handler of an admitted, whole request. `respond` is called once, on another thread.
  void run(std::shared_ptr<Exchange> exchange, Respond respond);

 private:
  WorkerPool& pool_for(TokenScope scope);

  const Gate& gate_;
  BodyBudget& budget_;
  Router router_;

  // Apart, so that slow work of one kind never holds up another.
  WorkerPool open_pool_;
  WorkerPool ingest_pool_;
  WorkerPool query_pool_;
  WorkerPool admin_pool_;
};

// The exception that is being handled, as an Error. One that is Spanfold's own fault is logged.
Error current_error(const Request& request);

}  // namespace spanfold::server
