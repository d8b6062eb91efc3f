#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "base/ids.h"
#include "model/error_event.h"

namespace spanfold::errors {

// What the events of one group share. Never zero.
using Fingerprint = Id<uint64_t>;

// The event with its stack as plain text. A log whose body is a printed exception gets that type, message and stack.
ErrorEvent with_plain_stack(ErrorEvent event, Arena& arena);

// These take such an event.

struct Grouping {
  std::string key;  // What is hashed, a line each: the service, the type, the top frames and the message's wording.
  // Of the exception that tells the group, which may be one that the event's own wraps or holds.
  std::string_view type;
  std::string_view message;
};

Grouping group(std::string_view service, const ErrorEvent& event);

// The sender's own fingerprint if the event has one, else the hash of the key.
Fingerprint fingerprint_of(const ErrorEvent& event, const Grouping& grouping);

}  // namespace spanfold::errors
