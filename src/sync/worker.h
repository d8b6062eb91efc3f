#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/time.h"
#include "client/client.h"

namespace spanfold::sync {

enum class Mode {
  kFollow,    // Copies what the store lacks, and then follows the stream for good.
  kOnce,      // The same, until it has caught up.
  kSnapshot,  // Copies every table once, without the stream.
};

struct CopyProgress {
  std::string_view table;
  uint64_t rows;
  double fraction;
  bool done;
  uint64_t deleted;  // Once done: the stored rows that PostgreSQL doesn't have.
};

struct Options {
  std::string postgres;
  client::Options server;
  Mode mode = Mode::kFollow;
  bool copy_again = false;
  bool replace = false;                  // A first copy may delete the rows that the tenant has.
  std::optional<Duration> pruned_after;  // Events of this age stay in the store when PostgreSQL deletes them.
  size_t batch_rows;
  Duration poll_interval;
  Duration slide_interval;
  std::function<void(const CopyProgress&)> on_progress;
};

// Carries PostgreSQL's rows to a server, and waits while either is away. It throws for what only a person can fix.
// It keeps nothing of its own, so it may be killed at any moment, and several may run at once: docs/sync.md says why.
void run_worker(const Options& options);

}  // namespace spanfold::sync
