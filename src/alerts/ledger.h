#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "alerts/alert.h"
#include "store/records.h"

// What the store knows of a tenant's alerts. Evaluation writes it, and each receiver's sender empties its queue.
namespace spanfold::alerts {

// An alert as it was at a change of state, until its receiver has taken it.
struct Notification {
  std::string key;
  Alert alert;

  // The same for every attempt.
  std::string id(const Tenant& tenant) const;
};

// Something that keeps alerts from arriving.
struct Trouble {
  Tenant tenant;
  std::string rule;  // Either this or `receiver` is set.
  std::string receiver;
  std::string reason;
};

// What an evaluation begins with.
struct EvaluationState {
  std::map<std::string, std::map<std::string, Alert>> open;  // By rule and group.
  std::map<std::string, std::string> troubles;               // By rule.
  Timestamp looked_at;                                       // No earlier arrival of an error is news.
};

EvaluationState read_evaluation_state(store::Reader& reader);
// Those that have resolved, latest first.
std::vector<Alert> read_history(store::Reader& reader, size_t most);
// Oldest first.
std::vector<Notification> read_queue(store::Reader& reader, std::string_view receiver, size_t most);

// These look at all tenants.
std::vector<Tenant> tenants_with_queue(store::Store& store, std::string_view receiver);
std::vector<Trouble> read_troubles(store::Store& store);
std::map<std::string, uint64_t> queue_lengths(store::Store& store);
void expire_history(store::Store& store);

// Changes that are stored together or not at all.
class Changes {
 public:
  // A resolved one moves to the history.
  void put(const Alert& alert);
  void drop(const Alert& pending);
  void enqueue(const Alert& alert);
  void dequeue(const Notification& notification);
  // An empty reason ends the trouble.
  void set_rule_trouble(std::string_view rule, std::string_view reason);
  void set_receiver_trouble(std::string_view receiver, std::string_view reason);
  void set_looked_at(Timestamp time);

  bool empty() const { return records_.empty(); }
  void commit(store::Store& store, const Tenant& tenant) const;

 private:
  std::vector<store::Record> records_;
};

}  // namespace spanfold::alerts
