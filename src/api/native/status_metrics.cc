#include <algorithm>

#include <fmt/format.h>

#include "api/native/status.h"

namespace spanfold::api {
namespace {

// No value needs escaping: each is a name of Spanfold's own, a tenant's or a receiver's.
using Labels = std::vector<std::pair<std::string_view, std::string>>;

double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

class Exposition {
 public:
  // Begins the family that the next samples belong to.
  Exposition& family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = fmt::format("spanfold_{}", name);
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    return *this;
  }

  Exposition& gauge(std::string_view name, std::string_view help) { return family(name, "gauge", help); }

  void sample(auto value, const Labels& labels = {}, std::string_view suffix = "") {
    text_.append(name_).append(suffix);
    char opening = '{';
    for (const auto& [name, label] : labels)
      text_ += fmt::format("{}{}=\"{}\"", std::exchange(opening, ','), name, label);
    text_ += fmt::format("{} {}\n", labels.empty() ? "" : "}", value);
  }

  void histogram(const Histogram& times, const Labels& labels = {}) {
    Labels bounded = labels;
    std::string& bound = bounded.emplace_back("le", "").second;
    uint64_t within = 0;
    for (size_t i = 0; i < times.counts.size(); ++i) {
      bound = i < Histogram::kBoundsMs.size() ? fmt::to_string(Histogram::kBoundsMs[i] / 1000.0) : "+Inf";
      sample(within += times.counts[i], bounded, "_bucket");
    }
    sample(seconds_in(times.sum), labels, "_sum");
    sample(within, labels, "_count");
  }

  std::string take() { return std::move(text_); }

 private:
  std::string name_;
  std::string text_;
};

void expose_counters(Exposition& out, const Tally& tally) {
  for (const CounterInfo& first : kCounters) {
    if (std::ranges::find(kCounters, first.metric, &CounterInfo::metric) != &first) continue;
    std::string words(first.metric);
    std::ranges::replace(words, '_', ' ');
    out.family(fmt::format("{}_total", first.metric), "counter",
               fmt::format("Count of {} since the start{}.", words, first.reason.empty() ? "" : ", by reason"));
    for (const CounterInfo& info : kCounters) {
      if (info.metric != first.metric) continue;
      out.sample(tally[info.counter], info.reason.empty() ? Labels() : Labels{{"reason", std::string(info.reason)}});
    }
  }
}

void expose_usage(Exposition& out, std::string_view name, std::string_view what, const Status::Usage& usage) {
  out.gauge(fmt::format("{}_bytes", name), fmt::format("{}.", what)).sample(usage.used);
  out.gauge(fmt::format("{}_limit_bytes", name), fmt::format("{}: the limit.", what)).sample(usage.limit);
}

void expose_traffic(Exposition& out, const Status& status) {
  const auto labels_of = [](const net::Traffic::Name& route) {
    return Labels{{"method", std::string(route.first)}, {"route", std::string(route.second)}};
  };
  out.family("requests_total", "counter", "Replies by route and HTTP status, which also stands for gRPC's.");
  for (const auto& [route, figures] : status.routes) {
    for (const auto& [code, count] : figures.replies) {
      Labels labels = labels_of(route);
      labels.emplace_back("status", fmt::to_string(code));
      out.sample(count, labels);
    }
  }
  out.gauge("requests_running", "Requests that are being handled, or wait to be.");
  for (const auto& [route, figures] : status.routes) out.sample(figures.running, labels_of(route));
  out.family("request_duration_seconds", "histogram", "Time from a whole request to its answer.");
  for (const auto& [route, figures] : status.routes) out.histogram(figures.times, labels_of(route));
}

void expose_statistics(Exposition& out, const store::Statistics& statistics) {
  out.gauge("disk_free_bytes", "Free space on the store's disk; in a cluster, the least.").sample(statistics.disk_free);
  out.gauge("disk_size_bytes", "The size of that disk.").sample(statistics.disk_size);
  out.gauge("table_rows", "Stored rows.");
  for (const auto& table : statistics.tables) out.sample(table.rows, {{"table", table.name}});
  out.gauge("table_parts", "Active parts.");
  for (const auto& table : statistics.tables) out.sample(table.parts, {{"table", table.name}});
  out.gauge("table_bytes", "Size on disk, rollups included.");
  for (const auto& table : statistics.tables) out.sample(table.bytes, {{"table", table.name}});
  out.gauge("rollup_bytes", "Size on disk.");
  for (const auto& rollup : statistics.rollups) out.sample(rollup.bytes, {{"rollup", rollup.name}});
  out.gauge("rollup_uncovered_days", "Days that a rollup lacks, and that are answered from raw rows.");
  for (const auto& rollup : statistics.rollups) out.sample(rollup.uncovered_days, {{"rollup", rollup.name}});
}

void expose_syncs(Exposition& out, const std::vector<Status::Sync>& syncs) {
  out.gauge("sync_delay_seconds", "Time since the activity sync last caught up.");
  for (const auto& sync : syncs) {
    if (sync.delay) out.sample(seconds_in(*sync.delay), {{"tenant", sync.tenant}});
  }
  out.gauge("sync_pending_changes", "Changes that were waiting in PostgreSQL at the sync's last report.");
  for (const auto& sync : syncs) out.sample(sync.pending, {{"tenant", sync.tenant}});
}

void expose_alerts(Exposition& out, const Status::Stored& stored) {
  const std::vector<alerts::Trouble>& troubles = stored.alert_troubles;
  out.gauge("alert_rules_failing", "Rules that can't be evaluated.")
      .sample(std::ranges::count(troubles, "", &alerts::Trouble::receiver));
  out.gauge("alert_receiver_failing", "Whether a receiver has refused three attempts in a row.");
  for (const auto& [name, waiting] : stored.waiting_alerts)
    out.sample(std::ranges::count(troubles, name, &alerts::Trouble::receiver), {{"receiver", name}});
  out.gauge("alert_notifications_waiting", "Changes of state that a receiver has yet to take.");
  for (const auto& [name, waiting] : stored.waiting_alerts) out.sample(waiting, {{"receiver", name}});
}

}  // namespace

std::string status_metrics(const Status& status) {
  Exposition out;
  out.gauge("build_info", "The version, as a label.").sample(1, {{"version", SPANFOLD_VERSION}});
  out.gauge("start_time_seconds", "When the server started.").sample(seconds_in(status.started - kEarliest));
  expose_counters(out, status.counters);
  expose_usage(out, "memory", "The process's resident memory", status.memory);
  expose_usage(out, "bodies", "Request bodies in memory", status.bodies);
  expose_usage(out, "queue", "Rows that wait for their commit", status.queue);
  out.family("commit_duration_seconds", "histogram", "Time to write a group commit.").histogram(status.commit_times);
  expose_traffic(out, status);
  out.gauge("store_up", "Whether the store answers.").sample(status.stored ? 1 : 0);
  if (status.stored) {
    expose_statistics(out, status.stored->statistics);
    expose_syncs(out, status.stored->syncs);
    expose_alerts(out, *status.stored);
  }
  return out.take();
}

}  // namespace spanfold::api
