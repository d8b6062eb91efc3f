#include "store/upkeep/forecast.h"

#include <algorithm>
#include <map>

#include "store/catalog.h"
#include "store/upkeep/statistics.h"

namespace spanfold::store {

Forecast forecast_disk(Store& store, uint64_t max_disk, Timestamp time) {
  constexpr int kDaysOfRate = 7;
  constexpr int kDaysAhead = 3'650;
  const Day today = day_of(time);
  const auto shards = static_cast<double>(store.engine().shards().size());
  std::map<RetentionClass, std::map<int, double>> days;
  double stored = 0;
  int first = today;
  for (const Partition& partition : list_partitions(store.engine())) {
    const double bytes = static_cast<double>(partition.bytes) / shards;
    stored += bytes;
    if (partition.day == kUndated) continue;
    days[find_table(partition.table)->retention_class][partition.day] += bytes;
    first = std::min<int>(first, partition.day);
  }

  first = std::max(first, today - kDaysOfRate);
  const double elapsed =
      std::max(std::chrono::duration<double, std::chrono::days::period>(time - start_of_day(first)).count(), 1.0 / 24);
  std::map<RetentionClass, double> rates;
  Forecast forecast{.free_bytes = read_statistics(store).disk_free};
  for (auto& [kind, bytes] : days) {
    for (int day = first; day <= today; ++day) rates[kind] += bytes[day] / elapsed;
    forecast.bytes_per_day += static_cast<uint64_t>(rates[kind]);
  }

  const auto room = static_cast<double>(forecast.free_bytes);
  if (max_disk > 0 && static_cast<double>(max_disk) < stored + room) return forecast;
  double growth = 0;
  for (int day = today + 1; day < today + kDaysAhead && growth < room; ++day) {
    for (auto& [kind, bytes] : days) {
      bytes[day] = rates[kind];
      growth += rates[kind] -
                bytes[day - 1 - static_cast<int>(std::chrono::ceil<std::chrono::days>(store.retention(kind)).count())];
    }
    if (growth >= room) forecast.full_on = static_cast<Day>(day);
  }
  return forecast;
}

}  // namespace spanfold::store
