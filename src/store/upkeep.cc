#include "store/upkeep.h"

#include <utility>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/log.h"
#include "store/backfill.h"
#include "store/catalog.h"
#include "store/compaction.h"
#include "store/retention.h"
#include "store/verify.h"

namespace spanfold::store {
namespace {

// Until then a day may still be getting late spans, or an import.
constexpr std::chrono::minutes kQuietBeforeMerging(5);
constexpr std::chrono::minutes kBackfillRetry(10);

}  // namespace

Upkeep::Upkeep(Store& store, Options options, std::function<void()> after_dropping)
    : store_(store),
      options_(options),
      after_dropping_(std::move(after_dropping)),
      repair_([this](const std::stop_token& stop) { repair(stop); }),
      retention_("retention", options.interval, [this](const std::stop_token&) { expire(); }),
      backfill_("backfill", options.interval, [this](const std::stop_token& stop) { fill_gaps(stop); }),
      compaction_("merging closed days", std::chrono::minutes(1),
                  [this](const std::stop_token& stop) { merge_closed_days(store_, kQuietBeforeMerging, stop); }) {}

void Upkeep::repair(const std::stop_token& stop) noexcept {
  try {
    for (const Finding& finding : repair_last_writes(store_, stop)) {
      log::write(finding.repaired ? log::Level::kWarning : log::Level::kError, explain(finding));
    }
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) log::error("can't check the last writes ({}): run `spanfold verify`", error.what());
  }
}

void Upkeep::expire() {
  const Expiry expiry = apply_retention(store_, {store_.options().retention, options_.max_disk});
  if (!expiry.dropped.empty()) after_dropping_();
  for (const Day day : expiry.dropped) log::info("retention dropped {}", format_day(day));
  if (expiry.over_limit && !over_limit_) {
    log::warning("today's data alone is over --max-disk {}, and is kept: raise it, or send less",
                 format_size(options_.max_disk));
  }
  over_limit_ = expiry.over_limit;
}

void Upkeep::fill_gaps(const std::stop_token& stop) {
  if (!options_.backfill) return;
  for (const auto& [day, rollups] : find_gaps(store_)) {
    if (std::chrono::steady_clock::now() < retry_at_[day]) continue;
    try {
      backfill(store_, day, stop);
      log::info("backfilled {}: {}", format_day(day), fmt::join(rollups, ", "));
    } catch (const Error& error) {
      if (stop.stop_requested()) return;
      log::error("can't backfill {}, which is served from raw rows meanwhile: {}", format_day(day), error.what());
      retry_at_[day] = std::chrono::steady_clock::now() + kBackfillRetry;
    }
  }
}

}  // namespace spanfold::store
