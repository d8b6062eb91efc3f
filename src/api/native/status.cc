#include "api/native/status.h"

#include <unistd.h>

#include "activity/layout/state.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "ingest/committer.h"
#include "net/body_budget.h"
#include "store/records.h"
#include "store/tables.h"
#include "store/upkeep/damage.h"
#include "store/upkeep/health.h"

namespace spanfold::api {
namespace {

uint64_t resident_bytes() {
  const std::string sizes = read_file("/proc/self/statm");
  return parse_number<uint64_t>(split(sizes, ' ').at(1)).value() * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

std::vector<Status::Sync> read_syncs(store::Store& store) {
  std::vector<Tenant> tenants = tenants_in(store, store::kActivityState);
  std::ranges::sort(tenants);
  std::vector<Status::Sync> syncs;
  for (const Tenant& tenant : tenants) {
    store::Reader reader(store, tenant);
    const activity::State state = activity::State::read(reader);
    if (!state.is_synced()) continue;
    Status::Sync& sync = syncs.emplace_back(Status::Sync{.tenant = tenant.name()});
    if (state.synced_at() != kEarliest) sync.delay = now() - state.synced_at();
    for (const auto& [name, table] : state.tables) sync.pending += table.pending;
  }
  return syncs;
}

std::expected<Status::Stored, std::string> read_stored(const Services& services) {
  if (const std::optional<std::string> failure = services.health.failure())
    return std::unexpected(repair_utf8(*failure));
  store::Store& store = services.store;
  try {
    Status::Stored stored{store::read_statistics(store),
                          read_syncs(store),
                          store::find_set_aside(store.engine()).size(),
                          store.retention(),
                          alerts::read_troubles(store),
                          alerts::queue_lengths(store)};
    const alerts::Receivers& receivers = services.settings.receivers;
    for (const auto& [name, receiver] : receivers) stored.waiting_alerts.try_emplace(name);
    std::erase_if(stored.alert_troubles, [&](const alerts::Trouble& trouble) {
      return trouble.rule.empty() && !receivers.contains(trouble.receiver);
    });
    return stored;
  } catch (const Error& error) {
    return std::unexpected(repair_utf8(error.what()));
  }
}

Status::Verdict judge(const Status& status, const store::Health& health) {
  if (!status.stored) return {"failing", "The store is down, so telemetry and queries are refused."};
  if (health.is_full()) {
    return {"failing", "The store's disk is full, so telemetry is refused."};
  }
  if (status.stored->parts_set_aside > 0) {
    return {"warning", "Damaged rows were set aside, and answers lack them. Run `spanfold verify`."};
  }
  if (!status.stored->alert_troubles.empty()) return {"warning", "Some alerts can't be evaluated or sent."};
  if (!status.refusals.empty() && now() - status.refusals.front().time < std::chrono::minutes(15)) {
    return {"warning", "The server is healthy, but has refused telemetry in the last 15 minutes."};
  }
  return {"healthy", "The server is healthy."};
}

json::array refusals_json(const std::vector<net::Refusal>& refusals) {
  json::array rows;
  for (const net::Refusal& refusal : refusals) {
    rows.push_back(json::object{{"time", format_time(refusal.time)},
                                {"tenant", refusal.tenant ? json::value(refusal.tenant->name()) : json::value()},
                                {"route", refusal.route},
                                {"status", refusal.status},
                                {"reason", refusal.reason},
                                {"fix", refusal.fix()},
                                {"count", refusal.count}});
  }
  return rows;
}

json::object usage_json(const Status::Usage& usage) { return {{"bytes", usage.used}, {"limit_bytes", usage.limit}}; }

json::object times_json(const Histogram& times) {
  return {{"count", times.count()},
          {"total_ns", times.sum.count()},
          {"p95_within_ns", times.bound_of(95).count()},
          {"max_ns", times.longest.count()}};
}

json::array counters_json(const Tally& tally) {
  json::array counters;
  for (const auto& [counter, metric, reason, explanation] : kCounters) {
    counters.push_back(
        json::object{{"metric", metric}, {"reason", reason}, {"explanation", explanation}, {"count", tally[counter]}});
  }
  return counters;
}

json::array traffic_json(const Status& status) {
  json::array routes;
  for (const auto& [name, figures] : status.routes) {
    json::object replies;
    for (const auto& [code, count] : figures.replies) replies[std::to_string(code)] = count;
    routes.push_back(json::object{{"method", name.first},
                                  {"path", name.second},
                                  {"running", figures.running},
                                  {"replies", replies},
                                  {"times", times_json(figures.times)}});
  }
  return routes;
}

json::object stored_json(const Status::Stored& stored) {
  json::array tables;
  for (const auto& [name, rows, parts, bytes] : stored.statistics.tables) {
    tables.push_back(json::object{{"name", name}, {"rows", rows}, {"parts", parts}, {"bytes", bytes}});
  }
  json::array rollups;
  for (const auto& [name, table, bytes, days, uncovered] : stored.statistics.rollups) {
    rollups.push_back(json::object{
        {"name", name}, {"table", table}, {"bytes", bytes}, {"days", days}, {"uncovered_days", uncovered}});
  }
  json::array syncs;
  for (const auto& [tenant, delay, pending] : stored.syncs) {
    const json::value delay_ns = delay ? json::value(delay->count()) : json::value();
    syncs.push_back(json::object{{"tenant", tenant}, {"delay_ns", delay_ns}, {"pending", pending}});
  }
  json::array troubles;
  for (const auto& [tenant, rule, receiver, reason] : stored.alert_troubles) {
    troubles.push_back(
        rule.empty()
            ? json::object{{"receiver", receiver}, {"waiting", stored.waiting_alerts.at(receiver)}, {"reason", reason}}
            : json::object{{"tenant", tenant.name()}, {"rule", rule}, {"reason", reason}});
  }
  return {{"alert_troubles", troubles},
          {"disk_free_bytes", stored.statistics.disk_free},
          {"disk_size_bytes", stored.statistics.disk_size},
          {"retention_ns", stored.retention.count()},
          {"tables", tables},
          {"rollups", rollups},
          {"syncs", syncs}};
}

}  // namespace

Status read_status(const Services& services) {
  Status status{.started = services.started,
                .counters = recorded(),
                .memory = {resident_bytes(), services.store.options().limits.memory},
                .bodies = {services.bodies.used(), services.bodies.limit()},
                .queue = {services.committer.queued_bytes(), services.committer.options().queue_bytes},
                .commit_times = services.committer.commit_times(),
                .routes = services.traffic.by_route(),
                .refusals = services.traffic.refusals().newest_first(),
                .stored = read_stored(services)};
  status.verdict = judge(status, services.health);
  return status;
}

json::object status_json(const Status& status) {
  return {{"version", SPANFOLD_VERSION},
          {"started", format_time(status.started)},
          {"health", json::object{{"state", status.verdict.state}, {"summary", status.verdict.summary}}},
          {"refusals", refusals_json(status.refusals)},
          {"memory", usage_json(status.memory)},
          {"bodies", usage_json(status.bodies)},
          {"queue", usage_json(status.queue)},
          {"counters", counters_json(status.counters)},
          {"commits", times_json(status.commit_times)},
          {"routes", traffic_json(status)},
          {"store", status.stored ? json::value(stored_json(*status.stored)) : json::value()},
          {"store_failure", status.stored ? json::value() : json::value(status.stored.error())}};
}

}  // namespace spanfold::api
