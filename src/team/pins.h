#pragma once

#include <stop_token>

#include "store/store.h"
#include "traces/layout/pinned_spans.h"

// A pinned trace and its logs outlast retention, but not an erasure.
namespace spanfold::team {

// Harmless when repeated. Throws kNotFound, or kInvalid past the limits.
traces::PinnedTrace pin(store::Store& store, const Tenant& tenant, TraceId trace_id, const std::stop_token& cancel);
// Throws kNotFound.
traces::PinnedTrace unpin(store::Store& store, const Tenant& tenant, TraceId trace_id, const std::stop_token& cancel);

// Copies what has arrived for pinned traces since, in all tenants. It logs a failure, since a full disk must be emptied
// anyway.
void complete_pins(store::Store& store, const std::stop_token& stop);

}  // namespace spanfold::team
