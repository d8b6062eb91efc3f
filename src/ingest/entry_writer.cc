#include "ingest/entry_writer.h"

#include <string>
#include <vector>

namespace spanfold::ingest {

void EntryWriter::prepare(std::span<const Batch* const> batches) {
  constexpr size_t kMostRemembered = 100'000;
  if (dictionary_ == nullptr) return;
  if (written_.size() > kMostRemembered) written_.clear();

  std::set<store::EntryKey> chosen;
  std::vector<std::string> blocks;
  for (const Batch* batch : batches) {
    const Entries& entries = *batch->entries();
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < entries.keys.size(); ++row) {
      if (!written_.contains(entries.keys[row]) && chosen.insert(entries.keys[row]).second) rows.push_back(row);
    }
    if (!rows.empty()) blocks.push_back(entries.encode(rows));
  }
  if (!blocks.empty()) store_.engine().insert(dictionary_->name, blocks);
  written_.merge(chosen);
}

void EntryWriter::confirm(std::span<const Batch* const> batches) {
  if (dictionary_ == nullptr) return;
  std::set<store::EntryKey> needed;
  for (const Batch* batch : batches) needed.insert(batch->entries()->keys.begin(), batch->entries()->keys.end());

  const auto lost = find_lost_entries(store_, *dictionary_, std::vector(needed.begin(), needed.end()));
  for (const store::EntryKey& key : lost) written_.erase(key);
  if (!lost.empty()) prepare(batches);
}

}  // namespace spanfold::ingest
