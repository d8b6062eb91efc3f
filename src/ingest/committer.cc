#include "ingest/committer.h"

#include <algorithm>
#include <future>
#include <utility>

#include "base/log.h"
#include "base/status.h"
#include "ingest/table_writer.h"

namespace spanfold::ingest {
namespace {

using namespace std::chrono_literals;

// An INSERT and its share of merges cost tens of milliseconds however few its rows, so small ones are spaced out.
constexpr auto kSpacing = 250ms;
constexpr auto kBusySpacing = 600ms;  // After a commit that several requests shared or waited for.
constexpr size_t kEnoughRows = 16'000;
// A sender that is back this soon after its answer was waiting for it.
constexpr auto kTurnaround = 50ms;
constexpr auto kTurnaroundOfRow = 10us;  // More, for making, sending and decoding each.

}  // namespace

Committer::Committer(store::Store& store, Options options) : store_(store), options_(options) {}

Committer::~Committer() = default;

void Committer::submit(Delivery delivery, std::function<void(Outcome)> done) {
  size_t rows = 0;
  size_t bytes = 0;
  for (const auto& batch : delivery.batches) {
    rows += batch->keys().size();
    bytes += batch->bytes() + batch->keys().size_bytes();
    if (batch->entries() != nullptr) bytes += batch->entries()->bytes();
  }
  if (rows == 0) {
    record(delivery.tally);
    return done(delivery.tally);
  }

  std::unique_lock lock(mutex_);
  if (queued_bytes_ > 0 && queued_bytes_ + bytes > options_.queue_bytes) {
    lock.unlock();
    record(Counter::kRefusedBusy);
    return done(std::unexpected(Error(Fault::kOverloaded, "the ingest queue is full: send again shortly")));
  }
  waiting_.push_back({std::move(delivery), std::move(done), bytes});
  waiting_rows_ += rows;
  queued_bytes_ += bytes;
  arrived_.notify_one();
}

Tally Committer::commit(Delivery delivery) {
  const auto promise = std::make_shared<std::promise<Outcome>>();
  std::future<Outcome> future = promise->get_future();
  submit(std::move(delivery), [promise](Outcome outcome) { promise->set_value(std::move(outcome)); });
  const Outcome outcome = future.get();
  if (!outcome) throw Error(outcome.error());
  return *outcome;
}

size_t Committer::queued_bytes() const {
  const std::lock_guard lock(mutex_);
  return queued_bytes_;
}

Histogram Committer::commit_times() const {
  const std::lock_guard lock(mutex_);
  return commit_times_;
}

void Committer::run(const std::stop_token& stop) {
  for (auto group = next_group(stop); !group.empty(); group = next_group(stop)) {
    write(group);
    {
      const std::lock_guard lock(mutex_);
      for (const Waiter& waiter : group) queued_bytes_ -= waiter.bytes;
      senders_ = group.size() + waiting_.size();
      last_answered_ = Clock::now();
      commit_times_.add(last_answered_ - last_began_);
    }
    for (const Waiter& waiter : std::exchange(group, {})) {
      if (waiter.refusal) {
        record(is_retryable(waiter.refusal->fault()) ? Counter::kRefusedStore : Counter::kRefusedRows);
        waiter.done(std::unexpected(*waiter.refusal));
      } else {
        record(waiter.delivery.tally);
        waiter.done(waiter.delivery.tally);
      }
    }
  }
}

// Empty once stopped with nothing left.
std::vector<Committer::Waiter> Committer::next_group(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, stop, [this] { return !waiting_.empty(); });
  // After a slow commit, its senders still get time to come back and join those who waited through it.
  const Clock::time_point deadline =
      std::max(last_began_ + (senders_ > 1 ? kBusySpacing : kSpacing), last_answered_ + kTurnaround);
  arrived_.wait_until(lock, stop, deadline, [this] { return waiting_is_pointless(); });
  last_began_ = Clock::now();
  waiting_rows_ = 0;
  return std::exchange(waiting_, {});
}

// The group is big enough, or it can't grow because every sender is in it.
bool Committer::waiting_is_pointless() const {
  return waiting_rows_ >= kEnoughRows || queued_bytes_ >= options_.queue_bytes / 4 ||
         (waiting_.size() >= senders_ &&
          Clock::now() < last_answered_ + kTurnaround + kTurnaroundOfRow * waiting_rows_);
}

void Committer::write(std::vector<Waiter>& group) {
  if (store_.options().is_embedded() || store_.options().sole_writer) return write_tables(group);
  // Another server may be sent the same rows. So the servers take turns, and each asks what the others have stored.
  for (const auto& [target, writer] : writers_) writer->forget_rows();
  try {
    turn_.emplace(store_.leases(), "commit").hold(3 * store::Leases::kTerm);
    write_tables(group);
  } catch (const Error& error) {
    log::error("can't commit: {}", error.what());
    for (Waiter& waiter : group) waiter.refusal.emplace(Fault::kUnavailable, error.what());
  }
  turn_.reset();
}

// Once the turn has lapsed, the next server may have taken the same rows for new.
void Committer::check_turn() const {
  if (turn_) turn_->check();
}

void Committer::write_tables(std::vector<Waiter>& group) {
  std::vector<const Target*> targets;
  for (const Waiter& waiter : group) {
    for (const auto& batch : waiter.delivery.batches) {
      if (std::ranges::find(targets, &batch->target()) == targets.end()) targets.push_back(&batch->target());
    }
  }
  for (const Target* target : targets) write_table(*target, group);
  record(Counter::kCommit);
}

void Committer::write_table(const Target& target, std::vector<Waiter>& group) {
  std::vector<const Batch*> batches;
  std::vector<Waiter*> owners;
  for (Waiter& waiter : group) {
    for (const auto& batch : waiter.delivery.batches) {
      if (waiter.refusal || &batch->target() != &target || batch->keys().empty()) continue;
      batches.push_back(batch.get());
      owners.push_back(&waiter);
    }
  }
  if (batches.empty()) return;

  std::unique_ptr<TableWriter>& writer = writers_[&target];
  if (!writer)
    writer = std::make_unique<TableWriter>(store_, target, options_.remembered_rows, [this] { check_turn(); });
  const std::vector<TableWriter::Written> written = writer->write(batches);
  for (size_t i = 0; i < batches.size(); ++i) {
    if (!written[i]) {
      owners[i]->refusal = written[i].error();
      continue;
    }
    owners[i]->delivery.tally.add(target.accepted, *written[i]);
    owners[i]->delivery.tally.add(target.repeated, batches[i]->keys().size() - *written[i]);
  }
}

}  // namespace spanfold::ingest
