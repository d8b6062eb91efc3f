#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "store/store.h"
#include "store/table.h"
#include "store/upkeep/erase.h"

// Keeps a table's references and its dictionary together. An entry is written before the first row that refers to it,
// and swept away once no row does. A sweep may miss a row that is on its way, so a writer confirms its entries last.
namespace spanfold::store {

struct EntryKey {
  std::string tenant;
  Day day = 0;
  std::string id;

  auto operator<=>(const EntryKey&) const = default;
};

// The keys that the dictionary lacks, which the caller must write again. Call it after storing the rows that refer to
// them.
std::vector<EntryKey> find_lost_entries(Store& store, const Table& dictionary, std::span<const EntryKey> keys);

// Deletes the tenant's entries that no row of `table` refers to. Commits wait meanwhile, a day at a time.
void sweep_dictionary(Store& store, const Eraser& eraser, const Tenant& tenant, const Table& table,
                      const std::stop_token& cancel);

// How many entries a day's rows refer to that some shard lacks.
size_t count_missing_entries(Store& store, const Table& table, Day day, const std::stop_token& cancel);

}  // namespace spanfold::store
