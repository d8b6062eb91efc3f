#pragma once

#include <cstdint>

#include "formats/sentry/payload.h"
#include "model/error_event.h"

namespace spanfold::formats::sentry {

ErrorEvent read_event(Element event, Decoding& decoding);

// These also take a transaction.

// Its tags, contexts, user and request.
void copy_context_attributes(Element event, Decoding& decoding);
// `attributes` are the event's own, which may name its service.
Attributes read_resource(Element event, Attributes attributes, uint64_t project, Decoding& decoding);

}  // namespace spanfold::formats::sentry
