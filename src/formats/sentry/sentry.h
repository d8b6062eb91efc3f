#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/counters.h"
#include "formats/compression.h"
#include "model/error_event.h"

// What Sentry's SDKs send, in OpenTelemetry's terms.
namespace spanfold::formats {

struct SentryIntake {
  ErrorSink& errors;
  SpanSink& spans;
  Tally& tally;
  uint64_t project = 1;  // The number in the DSN.
  bool scrubs = true;    // Keeps passwords and tokens out.
};

// These return the event's id, if it has one, and throw kInvalid for what can't be read.

// Hands on an envelope's events and spans, and counts its other items.
std::string decode_sentry_envelope(std::string_view envelope, const SentryIntake& intake);
// A bare event, as older SDKs post it.
std::string decode_sentry_event(std::string_view body, const SentryIntake& intake);

// Such an event may come in zlib and base64. This undoes the base64, and gives the compression that is left.
Compression unwrap_sentry_event(std::string& body);

// The key of the DSN in an envelope's header. Empty if there is none.
std::string sentry_key_in(std::string_view envelope);

}  // namespace spanfold::formats
