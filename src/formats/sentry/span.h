#pragma once

#include "formats/sentry/payload.h"

namespace spanfold::formats::sentry {

// The root span of a transaction.
void read_transaction(Element transaction, SpanDraft& draft, Decoding& decoding);
// One of a transaction's other spans, or one that is sent by itself, in either version of that format.
void read_span(Element span, SpanDraft& draft, Decoding& decoding);

}  // namespace spanfold::formats::sentry
