#include "store/upkeep/retention.h"

#include <algorithm>
#include <map>
#include <utility>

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

// One pass of `apply_retention`.
class Expiring {
 public:
  Expiring(Store& store, const Retention& retention, Timestamp time, const std::stop_token& cancel)
      : store_(store), retention_(retention), time_(time), cancel_(cancel) {}

  Expiry run() && {
    drop_expired();
    drop_expendable();
    if (over_limit()) delete_misdated();
    if (!expiry_.misdated.empty()) {
      // More of them may have arrived meanwhile, so in this pass the newest days don't count.
      std::erase_if(partitions_, [&](const Partition& partition) { return partition.day >= day_of(time_); });
    }
    drop_oldest_days(partitions_, [&] { return over_limit(); });
    expiry_.over_limit = over_limit();
    return std::move(expiry_);
  }

 private:
  bool over_limit() const { return is_over_limit(partitions_, retention_.max_disk); }

  bool has_expired(const Partition& partition) const {
    const auto is_past = [&](RetentionClass kind) {
      return is_expired(partition.day, age_of(kind, retention_.age, retention_.own), time_);
    };
    // A note of a wrong rollup lasts for as long as any rollup of its day.
    if (partition.table == kWrongRollups.name && !is_past(RetentionClass::kErrors)) return false;
    return partition.day != kUndated && is_past(find_table(partition.table)->retention_class);
  }

  void announce_loss() {
    if (!std::exchange(has_announced_loss_, true)) retention_.before_loss();
  }

  // Drops the oldest day before today for as long as `is_due`.
  void drop_oldest_days(Partitions& partitions, const std::function<bool()>& is_due) {
    while (true) {
      const auto oldest = std::ranges::upper_bound(partitions, kUndated, {}, &Partition::day);
      if (oldest == partitions.end() || oldest->day >= day_of(time_) || !is_due()) return;
      const auto next_day = std::ranges::upper_bound(partitions, oldest->day, {}, &Partition::day);
      // No row may outlast its dictionary.
      std::stable_partition(oldest, next_day, [](const Partition& partition) {
        return find_table(partition.table)->role != Role::kDictionary;
      });
      announce_loss();
      std::for_each(oldest, next_day, drop_partition);
      expiry_.dropped.push_back(oldest->day);
      partitions.erase(oldest, next_day);
    }
  }

  void drop_expired() {
    const auto is_due = std::bind_front(&Expiring::has_expired, this);
    Partitions expired;
    std::ranges::copy_if(partitions_, std::back_inserter(expired), is_due);
    std::erase_if(partitions_, is_due);
    drop_oldest_days(expired, [] { return true; });
  }

  void drop_expendable() {
    while (over_limit()) {
      const auto oldest = std::ranges::find_if(partitions_, [](const Partition& partition) {
        return partition.day != kUndated && find_table(partition.table)->is_expendable;
      });
      if (oldest == partitions_.end()) return;
      announce_loss();
      drop_partition(*oldest);
      expiry_.dropped_for_space.emplace_back(public_name_of(oldest->table), oldest->day);
      partitions_.erase(oldest);
    }
  }

  // The largest first.
  std::vector<std::pair<Misdated, RowSet>> find_misdated() const {
    std::vector<std::pair<Misdated, RowSet>> found;
    for (const Table* table : all_tables()) {
      // On a disk that is too full for a rewrite, only dropping days makes room.
      const auto has_room = [&](engine::Engine* shard) { return can_rewrite(*shard, table->name); };
      if (table->time.name.empty() || !std::ranges::all_of(store_.engine().shards(), has_room)) continue;
      const RowSet rows = misdated_rows(*table, partitions_, time_);
      const Sql counts =
          sql("SELECT tenant, count() FROM {} WHERE {} GROUP BY tenant", Sql::name(table->name), rows.condition);
      each_row(store_.engine(), counts.statement(engine::Workload::kMaintenance, cancel_),
               [&](std::string_view tenant, uint64_t count) {
                 found.emplace_back(Misdated{Tenant(tenant), table->public_name(), count}, rows);
               });
    }
    std::ranges::sort(found, std::greater(), [](const auto& entry) { return entry.first.rows; });
    return found;
  }

  void delete_misdated() {
    for (const auto& [misdated, rows] : find_misdated()) {
      if (!over_limit()) return;
      announce_loss();
      Eraser(store_, cancel_).erase(misdated.tenant, rows);
      expiry_.misdated.push_back(misdated);
      partitions_ = list_partitions(store_.engine());
    }
  }

  Store& store_;
  const Retention& retention_;
  const Timestamp time_;
  const std::stop_token cancel_;
  Partitions partitions_ = list_partitions(store_.engine());
  Expiry expiry_;
  bool has_announced_loss_ = false;
};

}  // namespace

Expiry apply_retention(Store& store, const Retention& retention, Timestamp time, const std::stop_token& cancel) {
  return Expiring(store, retention, time, cancel).run();
}

}  // namespace spanfold::store
