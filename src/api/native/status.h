#pragma once

#include <expected>
#include <map>
#include <string>
#include <vector>

#include "alerts/ledger.h"
#include "api/routes.h"
#include "base/counters.h"
#include "net/traffic.h"
#include "store/upkeep/statistics.h"

namespace spanfold::api {

// The server at one moment. The status page and /metrics are two formats of it.
struct Status {
  struct Usage {
    uint64_t used = 0;
    uint64_t limit = 0;
  };

  // A tenant whose activity comes from `spanfold sync`.
  struct Sync {
    std::string tenant;
    std::optional<Duration> delay;  // Since it last caught up; nothing until it first has.
    int64_t pending = 0;
  };

  struct Stored {
    store::Statistics statistics;
    std::vector<Sync> syncs;
    size_t parts_set_aside = 0;
    Duration retention{};
    std::vector<alerts::Trouble> alert_troubles;
    std::map<std::string, uint64_t> waiting_alerts;  // For every receiver.
  };

  Timestamp started;
  Tally counters;
  Usage memory;
  Usage bodies;
  Usage queue;
  Histogram commit_times;
  std::map<net::Traffic::Name, net::Traffic::Figures> routes;
  std::vector<net::Refusal> refusals;
  // Or why the store doesn't answer, which is when the rest is needed most.
  std::expected<Stored, std::string> stored;
  // The worst that is wrong, in one line.
  struct Verdict {
    std::string_view state;  // `healthy`, `warning` or `failing`.
    std::string summary;
  } verdict;
};

Status read_status(const Services& services);

json::object status_json(const Status& status);
// Prometheus's text format.
std::string status_metrics(const Status& status);

}  // namespace spanfold::api
