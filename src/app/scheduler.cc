#include "app/scheduler.h"

namespace spanfold::app {

Scheduler::Scheduler(store::Leases& leases, const std::vector<Job>& jobs) {
  for (const Job& job : jobs) {
    store::Lease* lease =
        job.runner == Job::Runner::kOneServer ? &leases_.emplace_back(leases, lease_of(job.name)) : nullptr;
    const auto run_if_ours = [lease, run = job.run](const std::stop_token& stop) {
      if (lease == nullptr || lease->try_hold()) run(stop);
    };
    threads_.emplace_back(job.name, job.interval, run_if_ours, job.first_run);
  }
}

}  // namespace spanfold::app
