#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/time.h"
#include "store/lease.h"
#include "store/reader.h"

namespace spanfold::activity {

struct TableState {
  Timestamp synced_at;     // kEarliest for never.
  int64_t pending = 0;     // Changes that were waiting in PostgreSQL.
  Timestamp swept_before;  // Rows of an earlier version are out of date, whenever they arrive.
};

// How far a tenant's data has come.
struct State {
  Timestamp version;       // Of the last write.
  bool purge_due = false;  // A removed user's activity may still be on disk.
  std::map<std::string, TableState, std::less<>> tables;
  std::string checkpoint = "null";  // JSON, the sync worker's own.
  Timestamp checkpoint_version;

  static State read(store::Reader& reader);

  bool is_synced() const { return checkpoint != "null"; }
  // Of the stalest table under a sync, and else of the last upload.
  Timestamp synced_at() const;
};

// The right to change a tenant's activity, which one thread of one server has at a time.
class WriteAccess {
 public:
  WriteAccess(store::Store& store, const Tenant& tenant);

  // Later than every version that was stored or handed out before.
  Timestamp next_version();
  void save_state();
  void insert(const store::Table& table, std::string block);

  const std::string& tenant() const { return reader_.tenant().name(); }
  store::Reader& reader() { return reader_; }
  State& state() { return state_; }

 private:
  store::Lease lease_;
  engine::Engine& engine_;
  store::Reader reader_;
  State state_;
};

}  // namespace spanfold::activity
