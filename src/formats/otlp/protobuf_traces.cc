#include "formats/otlp/protobuf.h"

namespace spanfold::formats::otlp_protobuf {
namespace {

void read_event(Message message, Decoding& decoding, SpanDraft& draft) {
  SpanEvent event{.attributes = read_attributes(message, 3, decoding)};
  while (message.next()) {
    switch (message.tag_and_type()) {
      case fixed64(1): event.time = time_from_nanos(message.get_fixed64()); break;
      case delimited(2): event.name = decoding.text(bytes_of(message)); break;
      default: message.skip();
    }
  }
  draft.add_event(event);
}

void read_link(Message message, Decoding& decoding, SpanDraft& draft) {
  SpanLink link{.attributes = read_attributes(message, 4, decoding)};
  SentIds target;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case delimited(1): target.trace = TraceId::from_bytes(bytes_of(message)); break;
      case delimited(2): target.span = SpanId::from_bytes(bytes_of(message)); break;
      case delimited(3): link.trace_state = decoding.text(bytes_of(message)); break;
      case fixed32(6): link.flags = message.get_fixed32(); break;
      default: message.skip();
    }
  }
  draft.add_link(target, link, decoding.tally);
}

void read_status(Message message, Decoding& decoding, Span& span) {
  while (message.next()) {
    switch (message.tag_and_type()) {
      case delimited(2): span.status_message = decoding.text(bytes_of(message)); break;
      case varint(3): span.status = status_from_otlp(message.get_int64()); break;
      default: message.skip();
    }
  }
}

void read_span(Message message, Decoding& decoding, SpanDraft& draft) {
  Span& span = draft.span;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case delimited(1): draft.ids.trace = TraceId::from_bytes(bytes_of(message)); break;
      case delimited(2): draft.ids.span = SpanId::from_bytes(bytes_of(message)); break;
      case delimited(3): span.trace_state = decoding.text(bytes_of(message)); break;
      case delimited(4): draft.ids.parent = SpanId::from_bytes(bytes_of(message)); break;
      case delimited(5): span.name = decoding.text(bytes_of(message)); break;
      case varint(6): span.kind = kind_from_otlp(message.get_int64()); break;
      case fixed64(7): span.start = time_from_nanos(message.get_fixed64()); break;
      case fixed64(8): span.end = time_from_nanos(message.get_fixed64()); break;
      case delimited(9): decoding.attributes.add(read_attribute(message.get_message(), decoding)); break;
      case delimited(11): read_event(message.get_message(), decoding, draft); break;
      case delimited(13): read_link(message.get_message(), decoding, draft); break;
      case delimited(15): read_status(message.get_message(), decoding, span); break;
      case fixed32(16): span.flags = message.get_fixed32(); break;
      default: message.skip();
    }
  }
  span.attributes = decoding.take_attributes();
}

}  // namespace

void read_traces(std::string_view request, SpanSink& sink, Tally& tally) {
  SpanDraft draft;
  for_each_record(
      request, tally, Counter::kSpanMalformed, [&](const Origin& origin) { sink.set_origin(origin); },
      [&](Message message, Decoding& decoding) {
        draft.reset();
        read_span(message, decoding, draft);
        draft.deliver(decoding, sink);
      });
}

}  // namespace spanfold::formats::otlp_protobuf
