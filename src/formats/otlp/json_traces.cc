#include "base/text.h"
#include "formats/otlp/json.h"

namespace spanfold::formats::otlp_json {
namespace {

Timestamp read_time(Element element, Decoding& decoding) { return time_from_nanos(read_unsigned(element, decoding)); }
uint32_t read_flags(Element element, Decoding& decoding) {
  return static_cast<uint32_t>(read_unsigned(element, decoding));
}

template <typename Enum>
Enum read_enum(Element element, Decoding& decoding, Enum (*named)(std::string_view), Enum (*numbered)(int64_t)) {
  if (element.is_number()) return numbered(static_cast<int64_t>(read_unsigned(element, decoding)));
  const std::string_view text = read_text(element, decoding);
  const auto number = parse_number<int64_t>(text);
  return number ? numbered(*number) : named(text);
}

void read_event(Element object, Decoding& decoding, SpanDraft& draft) {
  SpanEvent event;
  for_each_field(object, decoding, [&](std::string_view key, Element value) {
    if (key == "timeUnixNano") event.time = read_time(value, decoding);
    if (key == "name") event.name = read_text(value, decoding);
    if (key == "attributes") event.attributes = read_attributes(value, decoding);
  });
  draft.add_event(event);
}

void read_link(Element object, Decoding& decoding, SpanDraft& draft) {
  SpanLink link;
  SentIds target;
  for_each_field(object, decoding, [&](std::string_view key, Element value) {
    if (key == "traceId") target.trace = read_trace_id(value);
    if (key == "spanId") target.span = read_span_id(value);
    if (key == "traceState") link.trace_state = read_text(value, decoding);
    if (key == "flags") link.flags = read_flags(value, decoding);
    if (key == "attributes") link.attributes = read_attributes(value, decoding);
  });
  draft.add_link(target, link, decoding.tally);
}

void read_status(Element object, Decoding& decoding, Span& span) {
  for_each_member(object, decoding, [&](std::string_view key, Element value) {
    if (key == "code") span.status = read_enum(value, decoding, status_named, status_from_otlp);
    if (key == "message") span.status_message = read_text(value, decoding);
  });
}

void read_span(Element object, Decoding& decoding, SpanDraft& draft) {
  Span& span = draft.span;
  for_each_field(object, decoding, [&](std::string_view key, Element value) {
    if (key == "traceId") draft.ids.trace = read_trace_id(value);
    if (key == "spanId") draft.ids.span = read_span_id(value);
    if (key == "parentSpanId") draft.ids.parent = read_span_id(value);
    if (key == "traceState") span.trace_state = read_text(value, decoding);
    if (key == "flags") span.flags = read_flags(value, decoding);
    if (key == "name") span.name = read_text(value, decoding);
    if (key == "kind") span.kind = read_enum(value, decoding, kind_named, kind_from_otlp);
    if (key == "startTimeUnixNano") span.start = read_time(value, decoding);
    if (key == "endTimeUnixNano") span.end = read_time(value, decoding);
    if (key == "attributes") span.attributes = read_attributes(value, decoding);
    if (key == "events") for_each_item(value, decoding, [&](Element item) { read_event(item, decoding, draft); });
    if (key == "links") for_each_item(value, decoding, [&](Element item) { read_link(item, decoding, draft); });
    if (key == "status") read_status(value, decoding, span);
  });
}

}  // namespace

void read_traces(Element request, SpanSink& sink, Tally& tally) {
  SpanDraft draft;
  for_each_record(
      request, kTraces, tally, [&](const Origin& origin) { sink.set_origin(origin); },
      [&](Element object, Decoding& decoding) {
        draft.reset();
        read_span(object, decoding, draft);
        draft.deliver(decoding, sink);
      });
}

}  // namespace spanfold::formats::otlp_json
