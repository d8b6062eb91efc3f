#include "app/jobs.h"

#include <functional>
#include <memory>

#include "access/tokens.h"
#include "activity/layout/removal.h"
#include "alerts/evaluator.h"
#include "alerts/notifier.h"
#include "base/size.h"
#include "errors/sourcemaps/catalog.h"
#include "settling/settler.h"
#include "store/upkeep/health.h"
#include "store/upkeep/upkeep.h"
#include "team/audit.h"
#include "team/pins.h"
#include "traces/layout/conversion.h"
#include "traces/map/service_map.h"

namespace spanfold::app {

using namespace std::chrono_literals;

namespace {

void add_alert_jobs(const api::Services& services, std::vector<Job>& jobs) {
  store::Store& store = services.store;
  const api::Settings& settings = services.settings;
  const auto evaluator = std::make_shared<alerts::Evaluator>(store, settings.receivers, services.heirs);
  jobs.push_back({.name = "evaluating alerts",
                  .interval = settings.alert_interval,
                  .run = std::bind_front(&alerts::Evaluator::run, evaluator),
                  .first_run = Periodic::kAtOnce});
  jobs.push_back({"expiring alerts", 1h, [&store](const std::stop_token&) { alerts::expire_history(store); }});
  for (const auto& [name, receiver] : settings.receivers) {
    const auto notifier = std::make_shared<alerts::Notifier>(store, receiver, services.url, settings.alert_interval);
    const Duration pause =
        receiver.kind() == alerts::Receiver::Kind::kSlack ? 1s : std::min<Duration>(1s, settings.alert_interval / 2);
    jobs.push_back({"sending alerts to " + name, pause, std::bind_front(&alerts::Notifier::run, notifier)});
  }
}

}  // namespace

std::vector<Job> all_jobs(const api::Services& services, const JobOptions& options, DemoFeed* demo) {
  constexpr Job::Runner kEveryServer = Job::Runner::kEveryServer;
  store::Store& store = services.store;
  const auto upkeep = std::make_shared<store::Upkeep>(store, services.settings.max_disk);
  // A server with another limit must not stand in for this one.
  const std::string retention =
      services.settings.max_disk == 0 ? "retention" : "retention within " + format_size(services.settings.max_disk);

  std::vector<Job> jobs{
      {.name = "checking the last writes",
       .interval = 5s,
       .run = std::bind_front(&store::Upkeep::repair, upkeep),
       .first_run = Periodic::kAtOnce},
      {retention, 5s,
       [upkeep, &store](const std::stop_token& stop) {
         upkeep->expire(stop, [&] { team::complete_pins(store, stop); });
       }},
      {"expiring the audit", 1h, [&store](const std::stop_token&) { team::expire_audit(store); }},
      {"noting tokens' use", 30s, [&tokens = services.tokens](const std::stop_token&) { tokens.save_uses(); },
       kEveryServer},
      {"merging closed days", 1min, std::bind_front(&store::Upkeep::merge, upkeep)},
      {"keeping the map's edges", 20s,
       std::bind_front(&traces::EdgeKeeper::keep, std::make_shared<traces::EdgeKeeper>(store))},
      {"settling errors", 1s, std::bind_front(&settling::Settler::run, std::make_shared<settling::Settler>(store))},
      {"expiring source maps", 10min, [&store](const std::stop_token&) { errors::expire_maps(store); }},
      {"purging removed users' activity", 5s, [&store](const std::stop_token&) { activity::purge(store); }},
      {"checking the store", 1s, std::bind_front(&store::Health::check, &services.health), kEveryServer},
  };
  add_alert_jobs(services, jobs);
  if (options.backfill) jobs.push_back({"backfill", 5s, std::bind_front(&store::Upkeep::fill_gaps, upkeep)});
  if (!store.unconverted_days().empty()) {
    jobs.push_back({.name = std::string(kConversionJob),
                    .interval = 5s,
                    .run = std::bind_front(traces::convert_spans, std::ref(store)),
                    .first_run = Periodic::kAtOnce});
    jobs.push_back({"watching the conversion", 2s,
                    [&store](const std::stop_token&) {
                      if (!store.unconverted_days().empty()) store.reload_unconverted_days();
                    },
                    kEveryServer});
  }
  if (demo != nullptr) jobs.push_back({"demo", 2s, [demo](const std::stop_token&) { demo->catch_up(); }});
  if (store.is_shared()) {
    jobs.push_back(
        {"reading tokens", 2s, [&tokens = services.tokens](const std::stop_token&) { tokens.reload(); }, kEveryServer});
    jobs.push_back(
        {"reading the retention", 5s, [&store](const std::stop_token&) { store.reload_retention(); }, kEveryServer});
  } else {
    jobs.push_back({.name = "learning the parts' traces",
                    .interval = 2s,
                    .run = [&store](const std::stop_token& stop) { store.part_filters().refresh(stop); },
                    .first_run = Periodic::kAtOnce});
  }
  return jobs;
}

}  // namespace spanfold::app
