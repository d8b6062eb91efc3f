#include "store/upkeep/upkeep.h"

#include <utility>

#include <fmt/ranges.h>

#include "base/counters.h"
#include "base/error.h"
#include "base/log.h"
#include "store/catalog.h"
#include "store/rollups/backfill.h"
#include "store/upkeep/compaction.h"
#include "store/upkeep/damage.h"
#include "store/upkeep/retention.h"

namespace spanfold::store {
namespace {

// Until then a day may still be getting late spans, or an import.
constexpr std::chrono::minutes kQuietBeforeMerging(5);
constexpr std::chrono::minutes kBackfillRetry(10);

}  // namespace

void Upkeep::repair(const std::stop_token& stop) {
  constexpr std::chrono::seconds kRounding(3);
  for (engine::Engine* node : store_.engine().nodes()) {
    Timestamp started;
    each_row(*node, {.sql = "SELECT (toInt64(now()) - uptime()) * 1000000000", .workload = engine::Workload::kControl},
             [&](Timestamp time) { started = time; });
    if (node_starts_.contains(node) && started < node_starts_[node] + kRounding) continue;
    for (const Finding& finding : repair_last_writes(store_, *node, stop)) {
      log::write(finding.repaired ? log::Level::kWarning : log::Level::kError, explain(finding));
    }
    node_starts_[node] = started;
  }
}

void Upkeep::expire(const std::stop_token& stop, const std::function<void()>& before_loss) {
  const Expiry expiry = apply_retention(
      store_, {store_.reload_retention(), max_disk_, store_.retention_overrides(), before_loss}, now(), stop);
  for (const auto& [table, day] : expiry.dropped_for_space)
    log::warning("past --max-disk: dropped the {} of {}", table, format_day(day));
  for (const auto& [tenant, table, rows] : expiry.misdated) {
    record(Counter::kDroppedMisdated, rows);
    log::warning("past --max-disk: deleted {} rows of {} in tenant {} that were dated ahead or before the retention",
                 rows, table, tenant.name());
  }
  for (const Day day : expiry.dropped) log::info("retention dropped {}", format_day(day));
  if (expiry.over_limit && !over_limit_) {
    log::warning("today's data alone is over --max-disk {}, and is kept: raise it, or send less",
                 format_size(max_disk_));
  }
  over_limit_ = expiry.over_limit;
}

void Upkeep::fill_gaps(const std::stop_token& stop) {
  for (const auto& [day, rollups] : find_gaps(store_)) {
    if (now() < retry_at_[day]) continue;
    try {
      backfill(store_, day, stop);
      log::info("backfilled {}: {}", format_day(day), fmt::join(rollups, ", "));
    } catch (const Error& error) {
      if (stop.stop_requested()) return;
      log::error("can't backfill {}, which is served from raw rows meanwhile: {}", format_day(day), error.what());
      retry_at_[day] = now() + kBackfillRetry;
    }
  }
}

void Upkeep::merge(const std::stop_token& stop) { merge_closed_days(store_, kQuietBeforeMerging, stop); }

}  // namespace spanfold::store
