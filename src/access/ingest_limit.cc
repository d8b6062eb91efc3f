#include "access/ingest_limit.h"

#include <algorithm>

namespace spanfold::access {

std::chrono::seconds IngestLimit::pause_for(const Tenant& tenant, Clock::time_point time) const {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const auto debt = paid_off_.find(tenant);
  if (debt == paid_off_.end()) return 0s;
  return std::max(0s, std::chrono::ceil<std::chrono::seconds>(debt->second - time - 1s));
}

void IngestLimit::charge(const Tenant& tenant, uint64_t bytes, Clock::time_point time) {
  if (rate_ == 0) return;
  const std::chrono::duration<double> cost(static_cast<double>(bytes) / static_cast<double>(rate_));
  const std::scoped_lock lock(mutex_);
  std::erase_if(paid_off_, [&](const auto& debt) { return debt.second <= time; });
  paid_off_.try_emplace(tenant, time).first->second += std::chrono::round<Clock::duration>(cost);
}

}  // namespace spanfold::access
