#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "store/store.h"

// Format 5 kept each span with all its attributes and its whole resource, in the table `spans`. Stores and backups of
// that format still bring such rows, and this alone reads them.
namespace spanfold::traces {

// How many spans await their conversion.
uint64_t count_unconverted(store::Store& store);

// Converts a day at a time, newest first, while the store is in use. A day's old rows go once each is known to be in
// the new table, so it may be stopped or killed anywhere. A day that the disk has no room for is left for later.
void convert_spans(store::Store& store, const std::stop_token& stop = {});

}  // namespace spanfold::traces
