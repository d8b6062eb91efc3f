#include "store/rollups/part_filters.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "store/catalog.h"

namespace spanfold::store {
namespace {

// One in 25,000 absent ids passes, so a page of a hundred still skips nearly every part.
constexpr uint64_t kBitsPerId = 24;
using Probes = std::array<uint64_t, 8>;

Probes probes_of(Uint128 hash) {
  Probes probes{};
  for (uint64_t i = 0; i < probes.size(); ++i)
    probes[i] = static_cast<uint64_t>(hash) + i * static_cast<uint64_t>(hash >> 64);
  return probes;
}

}  // namespace

// A probe costs the same whatever the part's size, so where memory is short the small parts come first.
void PartFilters::refresh(const std::stop_token& cancel, uint64_t fewest_spans) {
  const Sql parts = sql(R"(
      SELECT parent_name, rows FROM system.projection_parts
      WHERE database = currentDatabase() AND table = {} AND name = {} AND active AND NOT is_broken AND rows > 0
        AND parent_rows >= {}
      ORDER BY rows)",
                        kSpans.name, kTraceSummary.name, fewest_spans);
  const Filters known = current();
  Filters kept;
  uint64_t bytes = 0;
  each_row(engine_, parts.statement(engine::Workload::kMaintenance, cancel),
           [&](const std::string& part, uint64_t rows) {
             bytes += rows * kBitsPerId / 8;
             if (bytes > most_bytes_) return;
             if (auto filter = known.contains(part) ? known.at(part) : make_filter(part, rows, cancel))
               kept[part] = std::move(filter);
           });
  const std::lock_guard lock(mutex_);
  filters_ = std::move(kept);
}

// Null if the part was merged away first.
std::shared_ptr<const PartFilters::Filter> PartFilters::make_filter(const std::string& part, uint64_t rows,
                                                                    const std::stop_token& cancel) {
  const auto filter = std::make_shared<Filter>(rows * kBitsPerId);
  const Sql ids = sql("SELECT trace_id FROM {} WHERE part = {} SETTINGS max_threads = 1, max_block_size = 65536",
                      Sql::name(kTraceTicks.name), part);
  engine::RowReader reader;
  uint64_t read = 0;
  engine_.stream(ids.statement(engine::Workload::kMaintenance, cancel), [&](std::string_view piece) {
    reader.feed(piece, [&](TraceId id) {
      for (const uint64_t probe : probes_of(hash_fields(id))) (*filter)[probe % filter->size()] = true;
      ++read;
    });
  });
  return read == rows ? filter : nullptr;
}

PartFilters::Candidates PartFilters::find_candidates(std::span<const TraceId> ids, size_t most) const {
  std::vector<Uint128> hashes;
  std::ranges::transform(ids, std::back_inserter(hashes), hash_fields<TraceId>);
  Candidates candidates;
  for (const auto& [part, filter] : current()) {
    const auto is_set = [&bits = *filter](uint64_t probe) { return bits[probe % bits.size()]; };
    std::vector<TraceId> passing;
    for (size_t i = 0; i < ids.size() && passing.size() <= most; ++i) {
      if (std::ranges::all_of(probes_of(hashes[i]), is_set)) passing.push_back(ids[i]);
    }
    if (passing.size() > most) continue;
    candidates.parts.push_back(part);
    candidates.ids.insert(candidates.ids.end(), passing.begin(), passing.end());
  }
  return candidates;
}

PartFilters::Filters PartFilters::current() const {
  const std::lock_guard lock(mutex_);
  return filters_;
}

}  // namespace spanfold::store
