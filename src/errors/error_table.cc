#include "errors/error_table.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>

#include "base/hash.h"
#include "errors/error_batch.h"

namespace spanfold::errors {
namespace {

void find_newest_events(store::Reader& reader, std::span<const uint32_t> minutes,
                        const std::function<void(Timestamp)>& found) {
  const auto [first, last] = std::ranges::minmax(minutes);
  engine::Params params;
  const std::string window = events_in({start_of_minute(first), start_of_minute(last + 1)}, params);
  reader.select(fmt::format(R"(
      SELECT max(time) FROM error_events
      WHERE tenant = {{tenant:String}} AND {} AND intDiv(time, 60000000000) IN {{minutes:Array(Int64)}}
      GROUP BY intDiv(time, 60000000000))",
                            window),
                params.set("minutes", minutes), found);
}

void find_stored_events(store::Reader& reader, std::span<const store::RowKey> keys,
                        const std::function<void(Uint128)>& found) {
  const auto [first, last] = std::ranges::minmax(keys | std::views::transform(&store::RowKey::time));
  engine::Params params;
  const std::string window = events_in({first, last + Duration(1)}, params);
  reader.select(fmt::format(R"(
      SELECT time, id FROM error_events
      WHERE tenant = {{tenant:String}} AND {} AND id IN {{ids:Array(UInt64)}})",
                            window),
                params.set("ids", keys | std::views::transform(&store::RowKey::locator)),
                [&](Timestamp time, uint64_t id) { found(event_identity(reader.tenant(), time, id)); });
}

// A new row that may echo another.
struct Report {
  Echo echo;
  Timestamp time;
  size_t batch;
  uint32_t row;
};

std::string_view rival_source(const Report& report) {
  if (report.echo.source == ErrorSource::kSentry) return name_of(ErrorSource::kSentry);
  return name_of(report.echo.source == ErrorSource::kLog ? ErrorSource::kSpanEvent : ErrorSource::kLog);
}

// Naming the sources spares the search where a tenant has nothing of the other kind.
void find_rivals(store::Reader& reader, std::span<const Report> reports, std::unordered_set<uint64_t>& aliases) {
  constexpr std::chrono::days kFurthestApart(1);
  const auto [first, last] = std::ranges::minmax(reports | std::views::transform(&Report::time));
  std::set<std::string_view> sources;
  std::vector<uint64_t> rivals;
  for (const Report& report : reports) {
    sources.insert(rival_source(report));
    rivals.push_back(report.echo.rival);
  }
  engine::Params params;
  const std::string window = events_in({std::max(kEarliest, first - kFurthestApart), last + kFurthestApart}, params);
  reader.select(fmt::format(R"(
      SELECT alias FROM error_events
      WHERE tenant = {{tenant:String}} AND {} AND source IN {{sources:Array(String)}}
        AND alias IN {{rivals:Array(UInt64)}})",
                            window),
                params.set("sources", sources).set("rivals", rivals), [&](uint64_t alias) { aliases.insert(alias); });
}

std::vector<Report> echoes_among(store::Reader& reader, std::vector<Report> reports) {
  constexpr size_t kReportsPerQuery = 20'000;
  std::unordered_set<uint64_t> aliases;
  for (size_t first = 0; first < reports.size(); first += kReportsPerQuery) {
    find_rivals(reader, std::span(reports).subspan(first, std::min(kReportsPerQuery, reports.size() - first)), aliases);
  }
  // Given the choice, keep the span's report, which knows the user and the URL.
  std::ranges::stable_sort(reports, {}, [](const Report& report) { return report.echo.source; });
  std::vector<Report> echoes;
  for (const Report& report : reports) {
    if (aliases.contains(report.echo.rival)) {
      echoes.push_back(report);
    } else {
      aliases.insert(report.echo.alias);
    }
  }
  return echoes;
}

void drop_echoed_events(store::Store& store, std::span<const store::Batch* const> batches,
                        std::span<std::vector<uint32_t>> new_rows) {
  std::map<Tenant, std::vector<Report>> by_tenant;
  for (size_t i = 0; i < batches.size(); ++i) {
    const auto& batch = dynamic_cast<const ErrorBatch&>(*batches[i]);
    for (const uint32_t row : new_rows[i]) {
      const Echo& echo = batch.echoes()[row];
      if (echo.alias != 0) by_tenant[batch.tenant()].push_back({echo, batch.keys()[row].time, i, row});
    }
  }
  std::set<std::pair<size_t, uint32_t>> dropped;
  for (auto& [tenant, reports] : by_tenant) {
    store::Reader reader(store, tenant, {.workload = engine::Workload::kIngest});
    for (const Report& echo : echoes_among(reader, std::move(reports))) dropped.emplace(echo.batch, echo.row);
  }
  for (size_t i = 0; i < batches.size(); ++i) {
    std::erase_if(new_rows[i], [&](uint32_t row) { return dropped.contains({i, row}); });
  }
}

}  // namespace

const store::Table& error_table() {
  static constexpr store::Table kTable{"error_events",     Counter::kErrorAccepted, Counter::kErrorRepeated,
                                       find_newest_events, find_stored_events,      drop_echoed_events};
  return kTable;
}

Uint128 event_identity(const Tenant& tenant, Timestamp time, uint64_t id) {
  return hash_fields(tenant.name(), time, id);
}

// An event's partition is never before its own day.
std::string events_in(Window window, engine::Params& params) {
  return fmt::format("day >= toDate({}) AND time >= {} AND time < {}",
                     params.bind("UInt16", store::day_of(window.from)), params.bind("Int64", window.from),
                     params.bind("Int64", window.to));
}

}  // namespace spanfold::errors
