#include "store/lease.h"

#include <random>

#include "base/error.h"
#include "base/log.h"
#include "store/catalog.h"

namespace spanfold::store {
namespace {

std::string random_holder() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

Sql from_now(Duration term) { return sql("addMilliseconds(now64(3), {})", term / std::chrono::milliseconds(1)); }

}  // namespace

Leases::Leases(engine::Engine* node, Duration term) : node_(node), term_(term), holder_(random_holder()) {
  if (node_ != nullptr)
    renewing_.emplace("renewing leases", term / 5, [this](const std::stop_token&) { renew_tickets(); });
}

bool Leases::claim(const std::string& name, Clock::time_point deadline, const std::stop_token& cancel) {
  std::unique_lock lock(mutex_);
  return unclaimed_.wait_until(lock, cancel, deadline, [&] { return !claimed_.contains(name); }) &&
         claimed_.insert(name).second;
}

void Leases::await_free(const std::string& name, Duration timeout) {
  const auto is_taken = [&] {
    if (const std::lock_guard lock(mutex_); claimed_.contains(name)) return true;
    const Sql tickets = sql("SELECT count() FROM leases FINAL WHERE name = {} AND expires > now64(3)", name);
    return node_ != nullptr && count_of(*node_, tickets.statement(engine::Workload::kControl)) > 0;
  };
  for (const Clock::time_point deadline = Clock::now() + timeout; is_taken();
       sleep_for(std::chrono::milliseconds(20), {})) {
    if (Clock::now() > deadline) fail(Fault::kUnavailable, "others have kept the lease on {}: try again", name);
  }
}

void Leases::unclaim(const std::string& name) {
  const std::lock_guard lock(mutex_);
  claimed_.erase(name);
  unclaimed_.notify_all();
}

// A part of the term is kept back, so that a holder gives up before anyone else may begin.
Leases::Clock::time_point Leases::valid_until(Clock::time_point asked) const { return asked + term_ * 4 / 5; }

void Leases::write(const Sql& rows) {
  engine::Statement statement = sql("INSERT INTO leases {}", rows).statement(engine::Workload::kControl);
  statement.serial_name = "leases";
  node_->run(statement);
}

void Leases::take_ticket(const std::string& name) {
  const Clock::time_point asked = Clock::now();
  write(sql("SELECT {0}, {1}, max(ticket) + 1, {2} FROM leases WHERE name = {0}", name, holder_, from_now(term_)));
  const std::lock_guard lock(mutex_);
  tickets_[name] = valid_until(asked);
}

bool Leases::has_ticket(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return tickets_.contains(name) && Clock::now() < tickets_[name];
}

bool Leases::is_first(const std::string& name) {
  const Sql first =
      sql("SELECT holder FROM leases FINAL WHERE name = {} AND expires > now64(3) ORDER BY ticket LIMIT 1", name);
  bool is_ours = false;
  each_row(*node_, first.statement(engine::Workload::kControl),
           [&](std::string_view holder) { is_ours = holder == holder_; });
  return is_ours;
}

void Leases::return_ticket(const std::string& name) {
  const bool is_valid = has_ticket(name);
  if (const std::lock_guard lock(mutex_); tickets_.erase(name) == 0 || !is_valid) return;
  write(sql("SELECT {}, {}, 0, now64(3) - 60", name, holder_));
}

// One that has lapsed stays so: someone else may have begun meanwhile.
void Leases::renew_tickets() {
  const Clock::time_point asked = Clock::now();
  std::vector<std::string> names;
  std::unique_lock lock(mutex_);
  for (const auto& [name, until] : tickets_) {
    if (asked < until) names.push_back(name);
  }
  lock.unlock();
  if (names.empty()) return;
  write(sql("SELECT name, holder, ticket, {} FROM leases FINAL WHERE holder = {} AND name IN {} AND expires > now64(3)",
            from_now(term_), holder_, names));
  lock.lock();
  for (const std::string& name : names) {
    const auto ticket = tickets_.find(name);
    if (ticket != tickets_.end() && Clock::now() < ticket->second)
      ticket->second = std::max(ticket->second, valid_until(asked));
  }
}

Lease::~Lease() {
  if (!is_claimed_) return;
  try {
    leases_.return_ticket(name_);
  } catch (const Error& error) {
    log::warning("the lease on {} is left to expire: {}", name_, error.what());
  }
  leases_.unclaim(name_);
}

bool Lease::try_hold() {
  is_claimed_ = is_claimed_ || leases_.claim(name_, {}, {});
  if (!is_claimed_ || leases_.node_ == nullptr) return is_claimed_;
  if (!leases_.has_ticket(name_)) {
    is_first_ = false;
    leases_.take_ticket(name_);
  }
  is_first_ = is_first_ || leases_.is_first(name_);
  return is_first_ && leases_.has_ticket(name_);
}

void Lease::check() const {
  if (leases_.node_ != nullptr && !leases_.has_ticket(name_))
    fail(Fault::kUnavailable, "the lease on {} has lapsed, as ClickHouse didn't answer: try again", name_);
}

void Lease::hold(Duration timeout, const std::stop_token& cancel) {
  using namespace std::chrono_literals;
  const auto deadline = Leases::Clock::now() + timeout;
  is_claimed_ = is_claimed_ || leases_.claim(name_, deadline, cancel);
  for (Duration pause = 5ms; !try_hold(); pause = std::min<Duration>(pause + pause / 4, 250ms)) {
    if (!sleep_for(pause, cancel)) fail(Fault::kCancelled, "the request was cancelled");
    if (Leases::Clock::now() > deadline)
      fail(Fault::kUnavailable, "others have kept the lease on {}: try again", name_);
  }
}

}  // namespace spanfold::store
