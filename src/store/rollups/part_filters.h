#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/ids.h"
#include "engine/engine.h"

namespace spanfold::store {

// Knows which parts of the span table can't hold a trace, so that a lookup needn't probe all of history.
//
// It has a Bloom filter of each large part's trace ids. A part never changes, so no filter is ever stale, and a part
// without one is simply read. Only an embedded store has them, since shards use the same names. Thread-safe.
class PartFilters {
 public:
  PartFilters(engine::Engine& engine, uint64_t most_bytes) : engine_(engine), most_bytes_(most_bytes) {}

  // Makes the filters of new parts, and drops those of parts that are gone. One thread calls it at a time.
  void refresh(const std::stop_token& cancel, uint64_t fewest_spans = 50'000);

  struct Candidates {
    std::vector<std::string> parts;
    std::vector<TraceId> ids;
  };
  // The parts that can hold at most `most` of these traces, and the traces that they can hold.
  Candidates find_candidates(std::span<const TraceId> ids, size_t most) const;
  std::vector<std::string> parts_without(std::span<const TraceId> ids) const { return find_candidates(ids, 0).parts; }

 private:
  using Filter = std::vector<bool>;
  using Filters = std::map<std::string, std::shared_ptr<const Filter>>;

  std::shared_ptr<const Filter> make_filter(const std::string& part, uint64_t rows, const std::stop_token& cancel);
  Filters current() const;

  engine::Engine& engine_;
  const uint64_t most_bytes_;
  mutable std::mutex mutex_;
  Filters filters_;  // Guarded by mutex_.
};

}  // namespace spanfold::store
