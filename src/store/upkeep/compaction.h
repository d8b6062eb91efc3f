#pragma once

#include <stop_token>

#include "store/store.h"

namespace spanfold::store {

// Merges each day before today into one part, once it has been left alone for `quiet`. A trace lookup probes every
// part, and the engine by itself stops merging at several a day. Returns how many partitions it merged.
size_t merge_closed_days(Store& store, Duration quiet, const std::stop_token& cancel = {});

}  // namespace spanfold::store
