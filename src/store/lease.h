#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "base/periodic.h"
#include "engine/engine.h"
#include "engine/sql.h"

// Work that only one thread of one server may do at a time, with nothing but ClickHouse to agree through.
//
// Each server that wants a lease takes a ticket in the table `leases` of one node, and the lowest ticket holds it.
// That node numbers the tickets one at a time, and its clock alone expires those of servers that have died.
namespace spanfold::store {

// One process's tickets, which it renews in the background. Thread-safe.
class Leases {
 public:
  static constexpr std::chrono::seconds kTerm{10};

  // Without a node to ask, this process has the store to itself.
  explicit Leases(engine::Engine* node, Duration term = kTerm);

  // Returns at a moment when nobody holds this lease or waits for it. Throws kUnavailable past the timeout.
  void await_free(const std::string& name, Duration timeout);

 private:
  friend class Lease;
  using Clock = std::chrono::steady_clock;

  // Among this process's threads.
  bool claim(const std::string& name, Clock::time_point deadline, const std::stop_token& cancel);
  void unclaim(const std::string& name);

  // Among the servers.
  void take_ticket(const std::string& name);
  bool has_ticket(const std::string& name);
  bool is_first(const std::string& name);
  void return_ticket(const std::string& name);
  void renew_tickets();
  void write(const Sql& rows);
  Clock::time_point valid_until(Clock::time_point asked) const;

  engine::Engine* const node_;
  const Duration term_;
  const std::string holder_;

  std::mutex mutex_;
  std::condition_variable_any unclaimed_;
  std::set<std::string> claimed_;                     // Guarded by mutex_.
  std::map<std::string, Clock::time_point> tickets_;  // Until when each is sure to be valid; guarded by mutex_.
  std::optional<Periodic> renewing_;
};

// A place in the queue for one name, from the first attempt to hold it until its destruction. Not thread-safe.
class Lease {
 public:
  Lease(Leases& leases, std::string name) : leases_(leases), name_(std::move(name)) {}
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  // Says whether it is held now. A server that is cut off for a term loses it, so ask before each piece of work.
  bool try_hold();
  // Waits for it. Throws kUnavailable past the timeout, and kCancelled.
  void hold(Duration timeout, const std::stop_token& cancel = {});
  // Throws kUnavailable if it has lapsed since `hold`.
  void check() const;

 private:
  Leases& leases_;
  const std::string name_;
  bool is_claimed_ = false;
  bool is_first_ = false;
};

}  // namespace spanfold::store
