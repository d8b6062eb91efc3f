#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "model/error_event.h"

namespace spanfold::errors {

// What the events of one group share. Never zero.
using Fingerprint = Id<uint64_t>;

// Seeds the hash. Rules that regroup events need a new version; stored events keep their fingerprints.
inline constexpr uint32_t kGroupingVersion = 1;

// The text that is hashed, a line each: the service, the type, the top application frames and the masked message.
std::string grouping_key(std::string_view service, const ErrorEvent& event);

// The sender's own fingerprint if the event has one, else the hash of its grouping key.
Fingerprint fingerprint_of(std::string_view service, const ErrorEvent& event);

}  // namespace spanfold::errors
