#include "store/rollups/coverage.h"

#include "engine/rows.h"

namespace spanfold::store {

std::vector<Day> Coverage::uncovered_days(std::string_view rollup, engine::Workload workload,
                                          const std::stop_token& cancel) {
  const std::shared_ptr<const Gaps> gaps = current_gaps(workload, cancel);
  const auto gap = gaps->find(rollup);
  return gap == gaps->end() ? std::vector<Day>() : gap->second;
}

std::shared_ptr<const Coverage::Gaps> Coverage::current_gaps(engine::Workload workload, const std::stop_token& cancel) {
  constexpr std::chrono::seconds kLifetime(5);
  std::unique_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < expiry_) return gaps_;
  const uint64_t invalidations = invalidations_;
  lock.unlock();

  const engine::Output output = engine_.run({.sql = R"(
      SELECT DISTINCT rollup, day
      FROM (SELECT rollup, day FROM uncovered_days UNION ALL SELECT rollup, day FROM wrong_rollups)
      ORDER BY day)",
                                             .workload = workload,
                                             .cancel = cancel});
  const auto gaps = std::make_shared<Gaps>();
  engine::RowReader().each(output.bytes, [&](const std::string& name, Day day) { (*gaps)[name].push_back(day); });

  lock.lock();
  if (invalidations == invalidations_) {
    gaps_ = gaps;
    expiry_ = std::chrono::steady_clock::now() + kLifetime;
  }
  return gaps;
}

void Coverage::invalidate() {
  const std::lock_guard lock(mutex_);
  expiry_ = {};
  ++invalidations_;
}

}  // namespace spanfold::store
