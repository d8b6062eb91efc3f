#include "ingest/repeats.h"

#include <algorithm>
#include <utility>

#include "base/pieces.h"

namespace spanfold::ingest {

std::vector<std::vector<uint32_t>> Repeats::select_new(std::span<const Batch* const> batches) {
  make_room();

  std::map<Tenant, std::vector<const Batch*>> by_tenant;
  for (const Batch* batch : batches) by_tenant[batch->tenant()].push_back(batch);
  Identities stored;
  Identities deleted;  // Remembered, but not stored.
  for (const auto& [tenant, own] : by_tenant) {
    store::Reader reader(store_, tenant, {.workload = engine::Workload::kIngest});
    learn_horizons(reader, own);
    ask_store(reader, own, stored, deleted);
  }

  std::vector<std::vector<uint32_t>> selections;
  for (const Batch* batch : batches) {
    std::vector<uint32_t>& selection = selections.emplace_back();
    Minutes& minutes = minutes_.at(batch->tenant());
    for (uint32_t row = 0; row < batch->keys().size(); ++row) {
      const RowKey& key = batch->keys()[row];
      if (stored.contains(key.identity)) continue;
      // One that is remembered by now, and not from before, has come twice in this very call.
      if (!current_.insert(key.identity).second && deleted.erase(key.identity) == 0) continue;
      Timestamp& newest = minutes.at(minute_of(key.time)).newest_current;
      newest = std::max(newest, key.time);
      selection.push_back(row);
    }
  }
  return selections;
}

void Repeats::make_room() {
  // A horizon that is dropped is learned again from the store, so dropping them all is safe.
  constexpr size_t kMostMinutes = 100'000;
  if (minute_count_ > kMostMinutes) {
    minutes_.clear();
    minute_count_ = 0;
  }
  if (current_.size() < generation_size_) return;

  std::swap(previous_, current_);
  current_.clear();
  for (auto& [tenant, minutes] : minutes_) {
    for (auto& [number, minute] : minutes) {
      minute = {.horizon = std::max(minute.horizon, minute.newest_previous), .newest_previous = minute.newest_current};
    }
  }
}

void Repeats::learn_horizons(store::Reader& reader, std::span<const Batch* const> batches) {
  Minutes& minutes = minutes_[reader.tenant()];
  std::vector<uint32_t> unknown;
  for (const Batch* batch : batches) {
    for (const RowKey& key : batch->keys()) {
      if (minutes.try_emplace(minute_of(key.time)).second) unknown.push_back(minute_of(key.time));
    }
  }
  if (unknown.empty()) return;
  // Or else every tenant would hold up the first commit of every minute with a query.
  constexpr uint32_t kMinutesAhead = 60;
  for (uint32_t minute = std::ranges::max(unknown), last = minute + kMinutesAhead; minute <= last; ++minute) {
    if (minutes.try_emplace(minute).second) unknown.push_back(minute);
  }
  minute_count_ += unknown.size();
  target_.find_newest(reader, unknown, [&](Timestamp newest) {
    Timestamp& horizon = minutes.at(minute_of(newest)).horizon;
    horizon = std::max(horizon, newest);
  });
}

void Repeats::ask_store(store::Reader& reader, std::span<const Batch* const> batches, Identities& stored,
                        Identities& deleted) {
  const Minutes& minutes = minutes_.at(reader.tenant());
  std::vector<RowKey> suspects;
  for (const Batch* batch : batches) {
    for (const RowKey& key : batch->keys()) {
      if (key.has_time_of_arrival || key.time <= minutes.at(minute_of(key.time)).horizon || remembers(key.identity))
        suspects.push_back(key);
    }
  }
  for (const auto keys : pieces_of(suspects, kMostListedValues)) {
    target_.find_stored(reader, keys, [&](Uint128 identity) { stored.insert(identity); });
  }
  for (const RowKey& key : suspects) {
    if (current_.contains(key.identity) && !stored.contains(key.identity)) deleted.insert(key.identity);
  }
}

}  // namespace spanfold::ingest
