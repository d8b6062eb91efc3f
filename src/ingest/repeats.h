#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "ingest/batch.h"
#include "store/store.h"

namespace spanfold::ingest {

// Picks out the rows that one table doesn't hold yet, exactly and in bounded memory. Not thread-safe.
//
// It remembers the identities of the latest rows, and for each minute a horizon: the newest time of any stored row
// that it doesn't remember. A row past its minute's horizon is new unless it is remembered, which settles live traffic.
// About all others it asks the store, even about those that it remembers: any server may have deleted them since.
class Repeats {
 public:
  // It remembers between `generation_size` rows and twice as many.
  Repeats(store::Store& store, const Target& target, size_t generation_size)
      : store_(store), target_(target), generation_size_(generation_size) {}

  // The new rows of each batch. They count as stored from now on: if their insert fails, discard this object.
  std::vector<std::vector<uint32_t>> select_new(std::span<const Batch* const> batches);

 private:
  struct LowBits {
    using is_avalanching = void;
    size_t operator()(Uint128 identity) const { return static_cast<size_t>(identity); }
  };
  using Identities = boost::unordered_flat_set<Uint128, LowBits>;

  struct Minute {
    Timestamp horizon = Timestamp::min();
    Timestamp newest_current = Timestamp::min();   // Among the rows of current_.
    Timestamp newest_previous = Timestamp::min();  // Among the rows of previous_.
  };
  using Minutes = std::map<uint32_t, Minute>;

  bool remembers(Uint128 identity) const { return current_.contains(identity) || previous_.contains(identity); }
  void make_room();
  void learn_horizons(store::Reader& reader, std::span<const Batch* const> batches);
  void ask_store(store::Reader& reader, std::span<const Batch* const> batches, Identities& stored, Identities& deleted);

  store::Store& store_;
  const Target& target_;
  const size_t generation_size_;
  Identities current_;
  Identities previous_;
  std::map<Tenant, Minutes> minutes_;
  size_t minute_count_ = 0;
};

}  // namespace spanfold::ingest
