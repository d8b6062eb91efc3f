#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/json.h"
#include "base/time.h"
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
  json::value checkpoint;  // The sync worker's own; null without one.
  Timestamp checkpoint_version;

  static State read(store::Reader& reader);

  // Of the stalest table under a sync, and else of the last upload.
  Timestamp synced_at() const;
};

// As the API writes a time that may be kEarliest for never.
json::value time_or_null(Timestamp time);

// The right to change a tenant's activity, which one thread has at a time.
class WriteAccess {
 public:
  WriteAccess(store::Store& store, const Tenant& tenant);

  // Later than every version that was stored or handed out before.
  Timestamp next_version();
  void save_state();
  void insert(std::string_view table, std::string block);

  const std::string& tenant() const { return reader_.tenant().name(); }
  store::Reader& reader() { return reader_; }
  State& state() { return state_; }

 private:
  std::unique_lock<std::mutex> lock_;
  engine::Engine& engine_;
  store::Reader reader_;
  State state_;
};

}  // namespace spanfold::activity
