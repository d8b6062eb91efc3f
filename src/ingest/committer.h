#pragma once

#include <chrono>
#include <condition_variable>
#include <expected>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "base/counters.h"
#include "base/error.h"
#include "base/histogram.h"
#include "base/size.h"
#include "ingest/batch.h"
#include "store/store.h"

namespace spanfold::ingest {

class TableWriter;

// All that one request brought.
struct Delivery {
  std::vector<std::unique_ptr<Batch>> batches;
  Tally tally;  // What was rejected, repaired or skipped on the way here.
};

// The delivery's tally, now with its accepted and repeated rows. A refusal is kOverloaded or kUnavailable, which invite
// a retry, unless the delivery itself is the cause.
using Outcome = std::expected<Tally, Error>;

// Group commit: waiting deliveries share one INSERT a table, without their repeats, and are answered once it is on
// disk. Thread-safe. The destructor finishes what was submitted.
class Committer {
 public:
  struct Options {
    size_t queue_bytes = 128 * kMiB;   // With this much waiting or being written, deliveries are refused.
    size_t remembered_rows = 400'000;  // Live rows are known to be new without asking the store.
  };

  explicit Committer(store::Store& store) : Committer(store, Options()) {}
  Committer(store::Store& store, Options options);
  ~Committer();

  // Calls `done` exactly once, maybe before it returns. `done` must be quick and must not throw.
  // The outcome is added to the process's counters.
  void submit(Delivery delivery, std::function<void(Outcome)> done);
  // The same, waiting for the outcome. Throws a refusal.
  Tally commit(Delivery delivery);

  const Options& options() const { return options_; }
  size_t queued_bytes() const;
  Histogram commit_times() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Waiter {
    Delivery delivery;
    std::function<void(Outcome)> done;
    size_t bytes = 0;
    std::optional<Error> refusal;
  };

  void run(const std::stop_token& stop);
  std::vector<Waiter> next_group(const std::stop_token& stop);
  bool waiting_is_pointless() const;
  void write(std::vector<Waiter>& group);
  void check_turn() const;
  void write_tables(std::vector<Waiter>& group);
  void write_table(const Target& target, std::vector<Waiter>& group);

  store::Store& store_;
  const Options options_;

  // Used by the committing thread alone.
  std::map<const Target*, std::unique_ptr<TableWriter>> writers_;
  std::optional<store::Lease> turn_;  // During a commit to a store that other servers write to.

  // Guarded by mutex_.
  mutable std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::vector<Waiter> waiting_;
  size_t waiting_rows_ = 0;
  size_t queued_bytes_ = 0;
  size_t senders_ = 0;  // As many as the last commit answered or kept waiting.
  Clock::time_point last_began_;
  Clock::time_point last_answered_;
  Histogram commit_times_;

  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace spanfold::ingest
