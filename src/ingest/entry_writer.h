#pragma once

#include <set>
#include <span>

#include "ingest/batch.h"
#include "store/dictionary.h"

namespace spanfold::ingest {

// Stores the entries that batches need in their table's dictionary, if it has one. Not thread-safe.
class EntryWriter {
 public:
  EntryWriter(store::Store& store, const store::Table* dictionary) : store_(store), dictionary_(dictionary) {}

  // Before the rows: writes the entries that it doesn't remember writing.
  void prepare(std::span<const Batch* const> batches);
  // After the rows: writes again those that were erased or expired since.
  void confirm(std::span<const Batch* const> batches);

 private:
  store::Store& store_;
  const store::Table* dictionary_;
  std::set<store::EntryKey> written_;
};

}  // namespace spanfold::ingest
