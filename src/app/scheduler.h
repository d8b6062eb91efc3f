#pragma once

#include <functional>
#include <list>
#include <stop_token>
#include <string>
#include <vector>

#include "base/periodic.h"
#include "store/lease.h"

namespace spanfold::app {

// Work that is done again and again for as long as a server runs.
struct Job {
  enum class Runner {
    kOneServer,    // Of those that share a store: the one that holds the lease of the job's name.
    kEveryServer,  // It is about what a server has in memory.
  };

  std::string name;
  Duration interval;
  std::function<void(const std::stop_token&)> run;
  Runner runner = Runner::kOneServer;
  Periodic::FirstRun first_run = Periodic::kAfterInterval;
};

inline std::string lease_of(std::string_view job) { return "job/" + std::string(job); }

// Runs each job on a thread of its own, so that a long one delays no other. Destruction stops them and waits.
class Scheduler {
 public:
  Scheduler(store::Leases& leases, const std::vector<Job>& jobs);

 private:
  std::list<store::Lease> leases_;
  std::list<Periodic> threads_;
};

}  // namespace spanfold::app
