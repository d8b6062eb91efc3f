#pragma once

#include "formats/decoding.h"

// Jaeger and Zipkin keep in tags what OTLP has fields for.
namespace spanfold::formats {

// Sets the field that `tag` stands for, or else adds it to the open list of attributes.
void apply_tag(const Attribute& tag, Span& span, Scope& scope, Decoding& decoding);

// The end of a span whose duration is in microseconds. One that no clock could give is no end at all.
Timestamp end_after(Timestamp start, uint64_t micros);

}  // namespace spanfold::formats
