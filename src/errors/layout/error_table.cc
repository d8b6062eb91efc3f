#include "errors/layout/error_table.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>

#include "base/hash.h"
#include "base/pieces.h"
#include "errors/layout/error_batch.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

void find_newest_events(store::Reader& reader, std::span<const uint32_t> minutes,
                        const std::function<void(Timestamp)>& found) {
  const auto [first, last] = std::ranges::minmax(minutes);
  const Sql window = events_in({start_of_minute(first), start_of_minute(last + 1)});
  reader.select(sql("SELECT max(time) FROM {} GROUP BY intDiv(time, 60000000000)",
                    from_events(reader, sql("{} AND intDiv(time, 60000000000) IN {}", window, minutes))),
                found);
}

void find_stored_events(store::Reader& reader, std::span<const ingest::RowKey> keys,
                        const std::function<void(Uint128)>& found) {
  const auto [first, last] = std::ranges::minmax(keys | std::views::transform(&ingest::RowKey::time));
  const Sql ids = Sql::typed("Array(UInt64)", keys | std::views::transform(&ingest::RowKey::locator));
  reader.select(sql("SELECT time, id FROM {}",
                    from_events(reader, sql("{} AND id IN {}", events_in({first, last + Duration(1)}), ids))),
                [&](Timestamp time, uint64_t id) { found(event_identity(reader.tenant(), time, id)); });
}

// A new row that may duplicate another.
struct Candidate {
  Aliases names;
  Timestamp time;
  size_t batch;
  uint32_t row;
};

std::string_view counterpart_source(const Candidate& report) {
  if (report.names.source == ErrorSource::kSentry) return name_of(ErrorSource::kSentry);
  return name_of(report.names.source == ErrorSource::kLog ? ErrorSource::kSpanEvent : ErrorSource::kLog);
}

// Naming the sources spares the search where a tenant has nothing of the other kind.
void find_counterparts(store::Reader& reader, std::span<const Candidate> reports,
                       std::unordered_set<uint64_t>& aliases) {
  constexpr std::chrono::days kFurthestApart(1);
  const auto [first, last] = std::ranges::minmax(reports | std::views::transform(&Candidate::time));
  std::set<std::string_view> sources;
  std::vector<uint64_t> counterparts;
  for (const Candidate& report : reports) {
    sources.insert(counterpart_source(report));
    counterparts.push_back(report.names.counterpart);
  }
  const Sql window = events_in({std::max(kEarliest, first - kFurthestApart), last + kFurthestApart});
  reader.select(sql("SELECT alias FROM {}",
                    from_events(reader, sql("{} AND source IN {} AND alias IN {}", window, sources, counterparts))),
                [&](uint64_t alias) { aliases.insert(alias); });
}

std::vector<Candidate> duplicates_among(store::Reader& reader, std::vector<Candidate> reports) {
  std::unordered_set<uint64_t> aliases;
  for (const auto some : pieces_of(reports, kMostListedValues)) find_counterparts(reader, some, aliases);
  // Given the choice, keep the span's report, which knows the user and the URL.
  std::ranges::stable_sort(reports, {}, [](const Candidate& report) { return report.names.source; });
  std::vector<Candidate> duplicates;
  for (const Candidate& report : reports) {
    if (aliases.contains(report.names.counterpart)) {
      duplicates.push_back(report);
      // A log stands for one of a span's throws.
      if (report.names.source == ErrorSource::kSpanEvent) aliases.erase(report.names.counterpart);
    } else {
      aliases.insert(report.names.alias);
    }
  }
  return duplicates;
}

void drop_duplicate_reports(store::Store& store, std::span<const ingest::Batch* const> batches,
                            std::span<std::vector<uint32_t>> new_rows) {
  std::map<Tenant, std::vector<Candidate>> by_tenant;
  for (size_t i = 0; i < batches.size(); ++i) {
    const auto& batch = dynamic_cast<const ErrorBatch&>(*batches[i]);
    for (const uint32_t row : new_rows[i]) {
      const Aliases& names = batch.aliases()[row];
      if (names.alias != 0) by_tenant[batch.tenant()].push_back({names, batch.keys()[row].time, i, row});
    }
  }
  std::set<std::pair<size_t, uint32_t>> dropped;
  for (auto& [tenant, reports] : by_tenant) {
    store::Reader reader(store, tenant, {.workload = engine::Workload::kIngest});
    for (const Candidate& duplicate : duplicates_among(reader, std::move(reports)))
      dropped.emplace(duplicate.batch, duplicate.row);
  }
  for (size_t i = 0; i < batches.size(); ++i) {
    std::erase_if(new_rows[i], [&](uint32_t row) { return dropped.contains({i, row}); });
  }
}

}  // namespace

const ingest::Target& error_target() {
  static constexpr ingest::Target kTarget{store::kErrorEvents, Counter::kErrorAccepted, Counter::kErrorRepeated,
                                          find_newest_events,  find_stored_events,      drop_duplicate_reports};
  return kTarget;
}

Uint128 event_identity(const Tenant& tenant, Timestamp time, uint64_t id) {
  return hash_fields(tenant.name(), time, id);
}

// An event's partition is never before its own day.
Sql events_in(Window window) {
  return sql("day >= toDate({}) AND time >= {} AND time < {}", store::day_of(window.from), window.from, window.to);
}

Sql from_events(const store::Reader& reader, const Sql& condition) {
  return reader.from(store::kErrorEvents, condition);
}

Sql is_settled() {
  using namespace std::chrono_literals;
  return sql("(trace_id = 0 OR arrived < if(source = 'span_status', {}, {}))", now() - 30s, now() - 10s);
}

}  // namespace spanfold::errors
