#include "formats/jaeger/jaeger.h"

#include <unordered_map>

#include "base/text.h"
#include "formats/tags.h"

namespace spanfold::formats {
namespace {

// Any type's value may come as a string: large integers do, and everything in a store's dump.
Value typed_value(const Value& plain, std::string_view type, Arena& arena) {
  if (equals_any_case(type, "string")) return Value::of_string(plain.text);
  if (equals_any_case(type, "bool") && (plain.text == "true" || plain.text == "false")) {
    return Value::of_bool(plain.text == "true");
  }
  if (equals_any_case(type, "int64")) {
    if (const auto number = parse_number<int64_t>(plain.text)) return Value::of_int(*number, arena);
  }
  if (equals_any_case(type, "float64")) {
    if (const auto number = parse_number<double>(plain.text)) return Value::of_double(*number, arena);
  }
  if (equals_any_case(type, "binary")) {
    if (const auto bytes = decode_base64(plain.text)) return Value::of_bytes(*bytes, arena);
  }
  return plain;
}

void for_each_tag(Element list, Decoding& decoding, const auto& visit) {
  for_each_item(list, decoding, [&](Element object) {
    Attribute tag{.key = ""};
    std::string_view type;
    for_each_member(object, decoding, [&](std::string_view key, Element value) {
      if (key == "key") tag.key = read_text(value, decoding);
      if (key == "type") type = read_text(value, decoding);
      if (key == "value") tag.value = read_plain_value(value, decoding);
    });
    visit(Attribute{tag.key, typed_value(tag.value, type, decoding.arena)});
  });
}

Attributes read_process(Element process, Decoding& decoding) {
  const auto name = member_of(process, "serviceName");
  AttributeList& list = decoding.inner_attributes;
  if (name) list.add({"service.name", Value::of_string(read_text(*name, decoding))});
  if (const auto tags = member_of(process, "tags")) {
    for_each_tag(*tags, decoding, [&](const Attribute& tag) {
      if (!name || tag.key != "service.name") list.add(tag);
    });
  }
  return list.take(decoding.arena, decoding.tally);
}

class JaegerReader {
 public:
  JaegerReader(SpanSink& sink, Tally& tally) : sink_(sink), of_trace_(tally), of_span_(tally) {}

  void read_trace(Element trace) {
    if (const auto id = member_of(trace, "traceID")) trace_id_ = read_trace_id(*id);
    if (const auto processes = member_of(trace, "processes")) {
      for_each_member(*processes, of_trace_, [&](std::string_view id, Element process) {
        const Attributes resource = read_process(process, of_trace_);
        processes_[id] = {resource, std::exchange(of_trace_.past_limit, false)};
      });
    }
    if (const auto spans = member_of(trace, "spans")) {
      for_each_item(*spans, of_trace_, [&](Element span) { read_span(span); });
    }
  }

  void read_span(Element object) {
    of_span_.reset();
    draft_.reset();
    draft_.ids.trace = trace_id_;
    origin_ = {};
    for_each_member(object, of_span_, [&](std::string_view key, Element value) { read_field(key, value); });
    if (const auto references = member_of(object, "references")) read_references(*references);
    Span& span = draft_.span;
    if (const auto duration = member_of(object, "duration")) {
      span.end = end_after(span.start, read_unsigned(*duration, of_span_));
    }
    span.attributes = of_span_.take_attributes();
    sink_.set_origin(origin_);
    draft_.deliver(of_span_, sink_);
  }

 private:
  struct Process {
    Attributes resource;
    bool past_limit = false;
  };

  void read_field(std::string_view key, Element value) {
    constexpr uint64_t kSampled = 1;  // The only flag that means the same in OTLP.
    Span& span = draft_.span;
    if (key == "traceID") draft_.ids.trace = read_trace_id(value);
    if (key == "spanID") draft_.ids.span = read_span_id(value);
    if (key == "parentSpanID") draft_.ids.parent = read_span_id(value);
    if (key == "operationName") span.name = read_text(value, of_span_);
    if (key == "startTime") span.start = time_from_micros(read_unsigned(value, of_span_));
    if (key == "flags") span.flags = static_cast<uint32_t>(read_unsigned(value, of_span_) & kSampled);
    if (key == "logs") for_each_item(value, of_span_, [&](Element log) { read_log(log); });
    if (key == "process") origin_.resource = read_process(value, of_span_);
    if (key == "processID") {
      const auto found = processes_.find(read_text(value, of_span_));
      if (found == processes_.end()) return;
      origin_.resource = found->second.resource;
      of_span_.past_limit |= found->second.past_limit;
    }
    if (key == "tags") {
      for_each_tag(value, of_span_, [&](const Attribute& tag) { apply_tag(tag, span, origin_.scope, of_span_); });
    }
  }

  void read_log(Element log) {
    SpanEvent event;
    for_each_member(log, of_span_, [&](std::string_view key, Element value) {
      if (key == "timestamp") event.time = time_from_micros(read_unsigned(value, of_span_));
      if (key != "fields") return;
      for_each_tag(value, of_span_, [&](const Attribute& field) {
        if (field.key == "event" && event.name.empty()) {
          event.name = field.value.text;
        } else {
          of_span_.inner_attributes.add(field);
        }
      });
    });
    event.attributes = of_span_.inner_attributes.take(of_span_.arena, of_span_.tally);
    draft_.add_event(event);
  }

  // As in Jaeger, the parent is the first CHILD_OF in the same trace, or else the first FOLLOWS_FROM.
  // Every reference but that CHILD_OF is a link.
  void read_references(Element list) {
    SentIds& ids = draft_.ids;
    SpanId followed;
    for_each_item(list, of_span_, [&](Element reference) {
      SentIds target{.trace = ids.trace};
      bool is_child = true;
      for_each_member(reference, of_span_, [&](std::string_view key, Element value) {
        if (key == "traceID") target.trace = read_trace_id(value);
        if (key == "spanID") target.span = read_span_id(value);
        if (key == "refType") is_child = !equals_any_case(read_text(value, of_span_), "FOLLOWS_FROM");
      });
      const bool in_trace = target.trace == ids.trace;
      if (in_trace && is_child && (ids.parent == SpanId() || ids.parent == target.span)) {
        ids.parent = target.span;
        return;
      }
      if (in_trace && !followed) followed = target.span.value_or(SpanId());
      draft_.add_link(target, {}, of_span_.tally);
    });
    if (ids.parent == SpanId()) ids.parent = followed;
  }

  SpanSink& sink_;
  Decoding of_trace_;
  std::optional<TraceId> trace_id_ = TraceId();
  std::unordered_map<std::string_view, Process> processes_;
  Decoding of_span_;
  SpanDraft draft_;
  Origin origin_;
};

}  // namespace

void read_jaeger_trace(Element trace, SpanSink& sink, Tally& tally) { JaegerReader(sink, tally).read_trace(trace); }
void read_jaeger_span(Element span, SpanSink& sink, Tally& tally) { JaegerReader(sink, tally).read_span(span); }

}  // namespace spanfold::formats
