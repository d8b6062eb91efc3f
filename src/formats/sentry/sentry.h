#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/counters.h"
#include "model/error_event.h"

// What Sentry's SDKs send.
namespace spanfold::formats {

// Hands on an envelope's events, in OpenTelemetry's terms, and counts its other items. `project` is the number in the
// DSN. Returns the envelope's event id, if it has one. Throws kInvalid when the envelope or an event can't be read.
std::string decode_sentry_envelope(std::string_view envelope, uint64_t project, ErrorSink& sink, Tally& tally);

}  // namespace spanfold::formats
