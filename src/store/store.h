#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "base/time.h"
#include "engine/engine.h"
#include "engine/remote_address.h"
#include "engine/settings.h"
#include "store/coverage.h"
#include "store/data_directory.h"

namespace spanfold::store {

struct Options {
  std::filesystem::path directory = "data";
  engine::Limits limits;
  Duration retention = std::chrono::days(30);
  engine::RemoteOptions remote;  // With a URL, `directory` is not used.
  bool sole_writer = false;      // No other process is sent the rows that this one is.

  bool is_embedded() const { return remote.url.empty(); }
};

// An engine with Spanfold's current schema. Thread-safe. Read through a Reader, and write through ingest::Committer.
class Store {
 public:
  explicit Store(Options options);

  const Options& options() const { return options_; }
  engine::Engine& engine() { return *engine_; }
  Coverage& coverage() { return coverage_; }

 private:
  const Options options_;
  std::optional<DataDirectory> directory_;  // Outlives the engine that it is locked for.
  std::unique_ptr<engine::Engine> engine_;
  Coverage coverage_{*engine_};
};

}  // namespace spanfold::store
