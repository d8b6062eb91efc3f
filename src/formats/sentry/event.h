#pragma once

#include <cstdint>
#include <string_view>

#include "formats/json_reading.h"
#include "model/error_event.h"

// The payload of a Sentry event. Every field is optional, and one of the wrong type counts as absent.
namespace spanfold::formats::sentry {

// The string at a JSON pointer; empty when there is none.
std::string_view text_at(Element root, std::string_view pointer);

// The frames are written out as a stack, innermost first, with the causes after it.
ErrorEvent read_event(Element event, Decoding& decoding);
Attributes read_resource(Element event, Attributes attributes, uint64_t project, Decoding& decoding);

}  // namespace spanfold::formats::sentry
