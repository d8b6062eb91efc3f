#include "alerts/ledger.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "base/text.h"
#include "store/catalog.h"
#include "store/store.h"

namespace spanfold::alerts {
namespace {

// The keys. Names have no slash.
//
//   now/open/RULE/HASH        a pending or firing alert
//   now/rule/RULE             why the rule can't be evaluated
//   now/looked                EvaluationState::looked_at
//   now/receiver/NAME         why it takes nothing; kept in the default tenant
//   past/COUNTDOWN/HASH       a resolved alert
//   queue/NAME/TIME/HASH      a notification

constexpr std::chrono::days kHistoryKept(30);

std::string hash_of(const Alert& alert) { return TraceId{hash_fields(alert.rule, alert.group)}.hex(); }
std::string open_key(const Alert& alert) { return fmt::format("now/open/{}/{}", alert.rule, hash_of(alert)); }
Sql under(std::string_view prefix) { return sql("startsWith(key, {})", prefix); }

json::value text_or_removal(std::string_view text) {
  return text.empty() ? json::value() : json::value(json::object{{"detail", text}});
}

}  // namespace

std::string Notification::id(const Tenant& tenant) const { return TraceId{hash_fields(tenant.name(), key)}.hex(); }

EvaluationState read_evaluation_state(store::Reader& reader) {
  EvaluationState state;
  for (const auto& [key, body] : read_records(reader, store::kAlerts, under("now/"))) {
    if (std::string_view rule = key; strip_prefix(rule, "now/rule/"))
      state.troubles[std::string(rule)] = body.at("detail").as_string();
    if (key == "now/looked") state.looked_at = from_unix_nanos(body.as_int64());
    if (!key.starts_with("now/open/")) continue;
    const Alert alert = Alert::decode(body);
    state.open[alert.rule][alert.group] = alert;
  }
  return state;
}

std::vector<Alert> read_history(store::Reader& reader, size_t most) {
  std::vector<Alert> alerts;
  for (const auto& [key, body] : read_records(reader, store::kAlerts, under("past/"), most))
    alerts.push_back(Alert::decode(body));
  return alerts;
}

std::vector<Notification> read_queue(store::Reader& reader, std::string_view receiver, size_t most) {
  std::vector<Notification> queue;
  for (const auto& [key, body] : read_records(reader, store::kAlerts, under(fmt::format("queue/{}/", receiver)), most))
    queue.push_back({key, Alert::decode(body)});
  return queue;
}

std::vector<Tenant> tenants_with_queue(store::Store& store, std::string_view receiver) {
  std::vector<Tenant> tenants;
  const Sql waiting = sql("SELECT DISTINCT tenant FROM alerts FINAL WHERE {} AND body != 'null'",
                          under(fmt::format("queue/{}/", receiver)));
  store::each_row(store.engine(), waiting.statement(engine::Workload::kControl),
                  [&](std::string_view name) { tenants.emplace_back(name); });
  return tenants;
}

std::vector<Trouble> read_troubles(store::Store& store) {
  std::vector<Trouble> troubles;
  const Sql rows =
      sql("SELECT tenant, key, JSONExtractString(body, 'detail') FROM alerts FINAL WHERE ({} OR {}) AND body != 'null' "
          "ORDER BY key, tenant",
          under("now/rule/"), under("now/receiver/"));
  store::each_row(store.engine(), rows.statement(engine::Workload::kQuery),
                  [&](std::string_view tenant, std::string_view key, std::string reason) {
                    Trouble& trouble =
                        troubles.emplace_back(Trouble{.tenant = Tenant(tenant), .reason = std::move(reason)});
                    (key.starts_with("now/rule/") ? trouble.rule : trouble.receiver) = split(key, '/').back();
                  });
  return troubles;
}

std::map<std::string, uint64_t> queue_lengths(store::Store& store) {
  std::map<std::string, uint64_t> lengths;
  const Sql counts = sql(
      "SELECT splitByChar('/', key)[2] AS name, count() FROM alerts FINAL WHERE {} AND body != 'null' GROUP BY name",
      under("queue/"));
  store::each_row(store.engine(), counts.statement(engine::Workload::kQuery),
                  [&](const std::string& name, uint64_t count) { lengths[name] = count; });
  return lengths;
}

void expire_history(store::Store& store) {
  sweep_records(store, store::kAlerts, sql("NOT {} AND changed < {}", under("now/"), now() - kHistoryKept));
  sweep_records(store, store::kAlertRules);
}

void Changes::put(const Alert& alert) {
  if (alert.state != State::kResolved) return records_.push_back({open_key(alert), alert.encode()});
  drop(alert);
  records_.push_back({fmt::format("past/{:019}/{}", (kLatest - alert.since).count(), hash_of(alert)), alert.encode()});
}

void Changes::drop(const Alert& pending) { records_.push_back({open_key(pending)}); }

void Changes::enqueue(const Alert& alert) {
  records_.push_back(
      {fmt::format("queue/{}/{:019}/{}", alert.notified_receiver, unix_nanos(alert.since), hash_of(alert)),
       alert.encode()});
}

void Changes::dequeue(const Notification& notification) { records_.push_back({notification.key}); }

void Changes::set_rule_trouble(std::string_view rule, std::string_view reason) {
  records_.push_back({fmt::format("now/rule/{}", rule), text_or_removal(reason)});
}

void Changes::set_receiver_trouble(std::string_view receiver, std::string_view reason) {
  records_.push_back({fmt::format("now/receiver/{}", receiver), text_or_removal(reason)});
}

void Changes::set_looked_at(Timestamp time) { records_.push_back({"now/looked", unix_nanos(time)}); }

void Changes::commit(store::Store& store, const Tenant& tenant) const {
  write_records(store, tenant, store::kAlerts, records_);
}

}  // namespace spanfold::alerts
