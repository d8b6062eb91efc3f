#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/counters.h"
#include "base/ids.h"
#include "base/time.h"
#include "engine/block.h"
#include "model/tenant.h"
#include "store/dictionary.h"
#include "store/reader.h"

namespace spanfold::ingest {

class Batch;

// What tells a row from its repeats.
struct RowKey {
  Uint128 identity;  // A hash of every field that a repeat shares, the tenant and the time among them.
  Uint128 locator;   // Whatever helps the table to find the row: a trace id, a fingerprint.
  Timestamp time;
  bool has_time_of_arrival = false;  // It was sent without a time, so a repeat has another.
};

// A table whose rows may be sent twice but are stored once.
struct Target {
  const store::Table& table;
  Counter accepted;
  Counter repeated;

  // Reports the time of the newest stored row of each of `minutes` that has any.
  void (*find_newest)(store::Reader& reader, std::span<const uint32_t> minutes,
                      const std::function<void(Timestamp)>& found);
  // Reports the identity of every stored row that one of `keys` repeats. It may report others too.
  void (*find_stored)(store::Reader& reader, std::span<const RowKey> keys, const std::function<void(Uint128)>& found);
  // Optional, for rows that can also repeat a row of another time: takes those out of each batch's `new_rows`.
  void (*drop_duplicates)(store::Store& store, std::span<const Batch* const> batches,
                          std::span<std::vector<uint32_t>> new_rows) = nullptr;
};

// The entries of the table's dictionary that a batch's rows refer to. Derive from it to add the other columns.
struct Entries : engine::Block {
  std::vector<store::EntryKey> keys;  // One for each row.
};

// One tenant's rows on their way into one table. Derive from it to add the other columns (engine/block.h).
class Batch : public engine::Block {
 public:
  virtual ~Batch() = default;

  const Target& target() const { return target_; }
  const Tenant& tenant() const { return tenant_; }
  // One for each row.
  std::span<const RowKey> keys() const { return keys_; }

  virtual const Entries* entries() const { return nullptr; }

 protected:
  Batch(const Target& target, Tenant tenant, Duration retention)
      : target_(target), tenant_(std::move(tenant)), retention_(retention) {}

  Timestamp arrival() const { return arrival_; }

  store::Day day_for(Timestamp time) const { return store::partition_of(time, arrival_, retention_); }

  // Begins a row, and fills its `tenant` and `day`.
  void add_row(const RowKey& key) { add_row(key, day_for(key.time)); }
  void add_row(const RowKey& key, store::Day day) {
    keys_.empty() ? tenants_.add(tenant_.name()) : tenants_.repeat();
    days_.add(day);
    keys_.push_back(key);
  }

 private:
  const Target& target_;
  Tenant tenant_;
  Duration retention_;
  Timestamp arrival_ = now();
  std::vector<RowKey> keys_;
  engine::Labels tenants_{*this, "tenant"};
  engine::Values<store::Day> days_{*this, "day", "Date"};
};

}  // namespace spanfold::ingest
