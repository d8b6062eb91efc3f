#pragma once

#include <span>

#include "base/ids.h"
#include "store/reader.h"

namespace spanfold::logs {

// Copies those of the traces' logs that have no copy yet, to where retention leaves them alone.
void copy_logs(store::Store& store, store::Reader& reader, std::span<const TraceId> ids);

}  // namespace spanfold::logs
