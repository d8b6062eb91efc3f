#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "errors/search/group.h"
#include "store/reader.h"

// The events that name a trace, for the job that judges them by it (settling/).
namespace spanfold::errors {

// What that job may change of an event.
struct Verdict {
  Standing standing = Standing::kOrigin;
  Fingerprint caused_by;
  std::string user;

  bool operator==(const Verdict&) const = default;
};

struct Report {
  Fingerprint fingerprint;
  uint64_t key = 0;  // Tells it from all other events, of any tenant.
  store::Day day = 0;
  Timestamp time;
  SpanId span_id;
  ErrorSource source{};
  std::string service;
  Verdict verdict;

  // These are read only where a trace has several exceptions to compare.
  struct Name {
    std::string type;
    std::string message;
  };
  std::vector<Name> names;  // Its own, and then those in its stack.
  bool has_stack = false;
};

// How many such events arrived in each second, by tenant: in the last `most` seconds since `since` that had any.
using Arrivals = std::map<Tenant, std::map<int64_t, uint64_t>>;
Arrivals count_arrivals(store::Store& store, Timestamp since, size_t most, const std::stop_token& stop);

// The traces of those that arrived in some seconds, each with the time of one of them.
std::map<TraceId, Timestamp> traces_reported_in(store::Reader& reader, std::span<const int64_t> seconds);

std::map<TraceId, std::vector<Report>> read_reports(store::Reader& reader, std::span<const TraceId> traces,
                                                    Window window);

// Stores the reports' verdicts, and the rollups with them. It rewrites their parts, so give it those of all tenants at
// once.
void store_verdicts(store::Store& store, std::span<const Report> reports, const std::stop_token& stop);

}  // namespace spanfold::errors
