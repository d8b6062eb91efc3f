#include "store/coverage.h"

#include "engine/rows.h"

namespace spanfold::store {

std::vector<Day> Coverage::uncovered_days(std::string_view rollup) {
  constexpr std::chrono::seconds kLifetime(5);
  const std::lock_guard lock(mutex_);
  if (std::chrono::steady_clock::now() >= expiry_) {
    const engine::Output output = engine_.run({.sql = R"(
        SELECT DISTINCT rollup, day
        FROM (SELECT rollup, day FROM uncovered_days UNION ALL SELECT rollup, day FROM wrong_rollups)
        ORDER BY day)"});
    gaps_.clear();
    engine::RowReader().each(output.bytes, [&](const std::string& name, Day day) { gaps_[name].push_back(day); });
    expiry_ = std::chrono::steady_clock::now() + kLifetime;
  }
  const auto gap = gaps_.find(rollup);
  return gap == gaps_.end() ? std::vector<Day>() : gap->second;
}

void Coverage::invalidate() {
  const std::lock_guard lock(mutex_);
  expiry_ = {};
}

}  // namespace spanfold::store
