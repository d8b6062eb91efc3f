#include "formats/tags.h"

#include "base/text.h"

namespace spanfold::formats {

void apply_tag(const Attribute& tag, Span& span, Scope& scope, Decoding& decoding) {
  const std::string_view key = tag.key;
  const std::string_view text = tag.value.text;
  if (key == "span.kind") {
    span.kind = kind_named(text);
  } else if (key == "otel.status_code") {
    if (span.status != SpanStatus::kError) span.status = status_named(text);
  } else if (key == "otel.status_description") {
    span.status_message = text;
  } else if (key == "otel.scope.name" || key == "otel.library.name") {
    scope.name = text;
  } else if (key == "otel.scope.version" || key == "otel.library.version") {
    scope.version = text;
  } else if (key == "w3c.tracestate") {
    span.trace_state = text;
  } else {
    decoding.attributes.add(tag);
  }
  if (key == "error" && !equals_any_case(text, "false")) {
    span.status = SpanStatus::kError;
    if (span.status_message.empty() && !equals_any_case(text, "true")) span.status_message = text;
  }
}

Timestamp end_after(Timestamp start, uint64_t micros) {
  const Duration duration = time_from_micros(micros).time_since_epoch();
  return duration < kLatest - start ? start + duration : Timestamp();
}

}  // namespace spanfold::formats
