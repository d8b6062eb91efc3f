#pragma once

#include <map>
#include <stop_token>

#include "traces/map/edges.h"

namespace spanfold::traces {

// The edges of a window. Hours that were kept, and still have the spans that they were made from, aren't read again.
Edges map_services(store::Reader& reader, Window window);

struct SpanHour {
  uint64_t spans = 0;
  uint64_t digest = 0;  // A hash of the figures of all the spans that its edges may depend on.
};

using SpanHours = std::map<Timestamp, SpanHour>;

// Keeps the edges of each closed hour, once spans have stopped arriving for it. One thread uses it at a time.
class EdgeKeeper {
 public:
  explicit EdgeKeeper(store::Store& store) : store_(store) {}

  void keep(const std::stop_token& stop);

 private:
  struct Backlog {
    SpanHours hours;  // Those that weren't kept at the last look.
    Timestamp next_look;
  };

  void keep_for(const Tenant& tenant, Backlog& backlog, const std::stop_token& stop);

  store::Store& store_;
  std::map<Tenant, Backlog> backlogs_;
};

}  // namespace spanfold::traces
