#pragma once

#include <optional>
#include <string>

#include "formats/sentry/payload.h"

namespace spanfold::formats::sentry {

// The exception that the event is about, if it has any.
std::optional<Element> raised_exception(Element event);

// The event's frames as a printed stack: innermost first, and then its causes and the exceptions that it holds.
// Empty if that would only repeat the type and the message.
std::string write_stack(Element event, Decoding& decoding);

}  // namespace spanfold::formats::sentry
