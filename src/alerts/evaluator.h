#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "alerts/conditions.h"
#include "alerts/ledger.h"
#include "alerts/receiver.h"

namespace spanfold::alerts {

// Evaluates every tenant's rules, and stores what has changed together with the notifications for it.
// One thread of one server uses it at a time.
class Evaluator {
 public:
  Evaluator(store::Store& store, const Receivers& receivers, const errors::Heirs& heirs)
      : store_(store), receivers_(receivers), heirs_(heirs) {}

  void run(const std::stop_token& stop);

 private:
  void evaluate(const Tenant& tenant, const std::stop_token& stop);

  store::Store& store_;
  const Receivers& receivers_;
  const errors::Heirs& heirs_;
  std::map<Tenant, std::map<std::string, SeenGroups>> seen_;  // By rule.
};

}  // namespace spanfold::alerts
