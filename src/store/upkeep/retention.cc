#include "store/upkeep/retention.h"

#include <algorithm>
#include <map>

#include "store/catalog.h"
#include "store/upkeep/erase.h"

namespace spanfold::store {
namespace {

using Partitions = std::vector<Partition>;

// While a day is converted it is there twice, and the smaller copy doesn't count.
uint64_t bytes_of_copy(const Partition& partition, const Partitions& partitions) {
  const Table* table = find_table(partition.table);
  if (table == nullptr || table->predecessor == nullptr) return 0;
  for (const Partition& old : std::ranges::equal_range(partitions, partition.day, {}, &Partition::day)) {
    if (old.shard == partition.shard && old.table == table->predecessor->name)
      return std::min(old.bytes, partition.bytes);
  }
  return 0;
}

bool is_over_limit(const Partitions& partitions, uint64_t max_disk) {
  std::map<const engine::Engine*, uint64_t> bytes_by_shard;
  for (const Partition& partition : partitions)
    bytes_by_shard[partition.shard] += partition.bytes - bytes_of_copy(partition, partitions);
  return max_disk > 0 &&
         std::ranges::any_of(bytes_by_shard, [&](const auto& shard) { return shard.second > max_disk; });
}

// Drops the oldest day before `time`'s for as long as `is_due`.
void drop_oldest_days(Partitions& partitions, Timestamp time, const std::function<bool(Day)>& is_due, Expiry& expiry) {
  while (true) {
    const auto oldest = std::ranges::upper_bound(partitions, kUndated, {}, &Partition::day);
    if (oldest == partitions.end() || oldest->day >= day_of(time) || !is_due(oldest->day)) return;
    const auto next_day = std::ranges::upper_bound(partitions, oldest->day, {}, &Partition::day);
    // No row may outlast its dictionary.
    std::stable_partition(oldest, next_day, [](const Partition& partition) {
      return find_table(partition.table)->role != Role::kDictionary;
    });
    std::for_each(oldest, next_day, drop_partition);
    expiry.dropped.push_back(oldest->day);
    partitions.erase(oldest, next_day);
  }
}

void drop_expired(Partitions& partitions, const std::function<bool(const Partition&)>& has_expired, Timestamp time,
                  Expiry& expiry) {
  Partitions expired;
  std::ranges::copy_if(partitions, std::back_inserter(expired), has_expired);
  std::erase_if(partitions, has_expired);
  drop_oldest_days(expired, time, [](Day) { return true; }, expiry);
}

void drop_expendable(Partitions& partitions, uint64_t max_disk, Expiry& expiry) {
  const auto is_expendable = [](const Partition& partition) { return find_table(partition.table)->is_expendable; };
  while (is_over_limit(partitions, max_disk)) {
    const auto oldest = std::ranges::find_if(
        partitions, [&](const Partition& each) { return each.day != kUndated && is_expendable(each); });
    if (oldest == partitions.end()) return;
    drop_partition(*oldest);
    expiry.dropped_for_space.emplace_back(public_name_of(oldest->table), oldest->day);
    partitions.erase(oldest);
  }
}

// A row that was past the retention when it arrived lies in a later day than its own.
RowSet misdated_rows(const Table& table, const Partitions& partitions, Timestamp time) {
  const Sql column = Sql::name(table.time.name);
  const auto in_units = [&](Timestamp bound) { return bound.time_since_epoch() / table.time.unit; };
  std::vector conditions{sql("{} > {}", column, in_units(time + std::chrono::hours(1)))};
  for (const Partition& partition : partitions) {
    if (partition.table != table.name) continue;
    conditions.push_back(
        sql("day = toDate({}) AND {} < {}", partition.day, column, in_units(start_of_day(partition.day))));
  }
  return {&table, any_of(conditions)};
}

void delete_misdated(Store& store, Partitions& partitions, uint64_t max_disk, Timestamp time,
                     const std::stop_token& cancel, Expiry& expiry) {
  std::vector<std::pair<Misdated, RowSet>> found;
  for (const Table* table : all_tables()) {
    // On a disk that is too full for a rewrite, only dropping days makes room.
    const auto has_room = [&](engine::Engine* shard) { return can_rewrite(*shard, table->name); };
    if (table->time.name.empty() || !std::ranges::all_of(store.engine().shards(), has_room)) continue;
    const RowSet rows = misdated_rows(*table, partitions, time);
    const Sql counts =
        sql("SELECT tenant, count() FROM {} WHERE {} GROUP BY tenant", Sql::name(table->name), rows.condition);
    each_row(store.engine(), counts.statement(engine::Workload::kMaintenance, cancel),
             [&](std::string_view tenant, uint64_t count) {
               found.emplace_back(Misdated{Tenant(tenant), table->public_name(), count}, rows);
             });
  }
  std::ranges::sort(found, std::greater(), [](const auto& entry) { return entry.first.rows; });
  for (const auto& [misdated, rows] : found) {
    if (!is_over_limit(partitions, max_disk)) return;
    Eraser(store, cancel).erase(misdated.tenant, rows);
    expiry.misdated.push_back(misdated);
    partitions = list_partitions(store.engine());
  }
}

}  // namespace

Expiry apply_retention(Store& store, const Retention& retention, Timestamp time, const std::stop_token& cancel) {
  Partitions partitions = list_partitions(store.engine());
  Expiry expiry;
  const auto has_expired = [&](const Partition& partition) {
    const auto is_past = [&](RetentionClass kind) {
      return is_expired(partition.day, age_of(kind, retention.age, retention.own), time);
    };
    // A note of a wrong rollup lasts for as long as any rollup of its day.
    if (partition.table == kWrongRollups.name && !is_past(RetentionClass::kErrors)) return false;
    return partition.day != kUndated && is_past(find_table(partition.table)->retention_class);
  };
  const auto over_limit = [&] { return is_over_limit(partitions, retention.max_disk); };
  if (over_limit() || std::ranges::any_of(partitions, has_expired)) retention.before_loss();

  drop_expired(partitions, has_expired, time, expiry);
  drop_expendable(partitions, retention.max_disk, expiry);
  if (over_limit()) delete_misdated(store, partitions, retention.max_disk, time, cancel, expiry);
  if (!expiry.misdated.empty()) {
    // More of them may have arrived meanwhile, so in this pass the newest days don't count.
    std::erase_if(partitions, [&](const Partition& partition) { return partition.day >= day_of(time); });
  }
  drop_oldest_days(partitions, time, [&](Day) { return over_limit(); }, expiry);
  expiry.over_limit = over_limit();
  return expiry;
}

}  // namespace spanfold::store
