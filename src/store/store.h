#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "base/time.h"
#include "engine/engine.h"
#include "engine/remote/address.h"
#include "engine/settings.h"
#include "store/entry_cache.h"
#include "store/lease.h"
#include "store/migrate/data_directory.h"
#include "store/rollups/coverage.h"
#include "store/rollups/part_filters.h"
#include "store/upkeep/retention_setting.h"

namespace spanfold::store {

struct Options {
  std::filesystem::path directory = "data";
  engine::Limits limits;
  RetentionRequest retention;
  engine::RemoteOptions remote;  // With a URL, `directory` is not used.
  bool sole_writer = false;      // No other process is sent the rows that this one is.

  bool is_embedded() const { return remote.url.empty(); }
};

// An engine with Spanfold's current schema. Thread-safe. Read through a Reader, and write through ingest::Committer.
class Store {
 public:
  // Throws WrongCall before it changes anything.
  explicit Store(Options options);

  const Options& options() const { return options_; }
  engine::Engine& engine() { return *engine_; }
  Coverage& coverage() { return coverage_; }

  PartFilters& part_filters() { return part_filters_; }
  EntryCache& entry_cache() { return entry_cache_; }
  // Whether other servers may be using it too.
  bool is_shared() const { return !options_.is_embedded(); }
  Leases& leases() { return leases_; }

  // The days that still have rows in a table's predecessor, and so are missing from its answers. Ascending.
  std::vector<Day> unconverted_days() const;
  void reload_unconverted_days();

  Duration retention(RetentionClass kind = RetentionClass::kSpans) const {
    return age_of(kind, retention_, retention_overrides());
  }
  RetentionOverrides retention_overrides() const;
  // Saves those in the store, for later starts and for the other servers of a cluster.
  void remember_retention();
  // Takes over what another server has saved since, and returns it.
  Duration reload_retention();

 private:
  std::unique_ptr<engine::Engine> open_embedded();
  std::unique_ptr<engine::Engine> open_remote();

  const Options options_;
  std::atomic<Duration> retention_;
  mutable std::mutex retention_mutex_;
  RetentionOverrides retention_overrides_;  // Guarded by retention_mutex_.
  std::optional<DataDirectory> directory_;  // Outlives the engine that it is locked for.
  std::unique_ptr<engine::Engine> engine_;
  mutable std::mutex unconverted_mutex_;
  std::vector<Day> unconverted_;  // Guarded by unconverted_mutex_.
  Coverage coverage_{*engine_};
  PartFilters part_filters_{*engine_, options_.limits.memory / 20};
  EntryCache entry_cache_;
  Leases leases_{options_.is_embedded() ? nullptr : engine_->nodes().front()};
};

}  // namespace spanfold::store
