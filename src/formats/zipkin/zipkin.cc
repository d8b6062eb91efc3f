#include "formats/zipkin/zipkin.h"

#include "base/error.h"
#include "base/size.h"
#include "formats/tags.h"
#include "formats/zipkin/parts.h"
#include "formats/zipkin/reader.h"

namespace spanfold::formats {
namespace {

constexpr size_t kMostKnown = 500'000;
constexpr size_t kMostWaitingBytes = 64 * kMiB;
constexpr Timestamp kNoTime{};

// Zipkin has no resource, so OpenTelemetry's exporters put these among the tags.
constexpr std::array<std::string_view, 4> kResourceTags{"service.namespace", "service.version",
                                                        "deployment.environment.name", "deployment.environment"};

}  // namespace

void ZipkinReader::add(Element record) {
  if (member_of(record, "binaryAnnotations")) {
    fail(Fault::kInvalid, "these are spans of Zipkin's version 1: only version 2 is read");
  }
  const Tally before = decoding_.tally;
  read(record);
  const SentIds& ids = draft_.ids;
  if (decoding_.malformed || !ids.trace || !ids.span || !*ids.span) return deliver();
  remember(*ids.trace, *ids.span);
  remember(*ids.trace, SpanId());
  decoding_.tally = before;  // It will be read again.
  std::optional<size_t>& place = known_.at({*ids.trace, *ids.span}).place;
  if (!place) {
    place = waiting_.size();
    waiting_.emplace_back();
  }
  waiting_bytes_ += waiting_[*place].emplace_back(simdjson::minify(record)).size();
  if (known_.size() > kMostKnown || waiting_bytes_ > kMostWaitingBytes) finish();
}

void ZipkinReader::finish() {
  JsonParser parser;
  for (std::vector<std::string>& records : std::exchange(waiting_, {})) {
    for (const std::string& text : join_parts(std::move(records))) {
      read(parser.parse(text, decoding_.tally));
      complete();
      deliver();
    }
  }
  known_.clear();
  waiting_bytes_ = 0;
}

void ZipkinReader::complete() {
  SentIds& ids = draft_.ids;
  Timestamp& start = draft_.span.start;
  if (start != kNoTime && !(shared_ && ids.parent == SpanId())) return;
  const Known known = known_.at({*ids.trace, *ids.span});
  if (ids.parent == SpanId()) ids.parent = known.parent;
  if (start == kNoTime && known.is_stated) start = known.start;
  if (start == kNoTime) start = first_annotation_;
  if (start == kNoTime) start = inherited_start(*ids.trace, *ids.span);
  if (duration_micros_ == 0) draft_.span.end = last_annotation_;
}

void ZipkinReader::read(Element record) {
  decoding_.reset();
  draft_.reset();
  origin_ = {};
  service_ = {};
  shared_ = false;
  duration_micros_ = 0;
  first_annotation_ = last_annotation_ = kNoTime;
  Span& span = draft_.span;
  for_each_member(record, decoding_, [&](std::string_view key, Element value) {
    if (key == "traceId") draft_.ids.trace = read_trace_id(value);
    if (key == "id") draft_.ids.span = read_span_id(value);
    if (key == "parentId") draft_.ids.parent = read_span_id(value);
    if (key == "name") span.name = read_text(value, decoding_);
    if (key == "kind") span.kind = kind_named(read_text(value, decoding_));
    if (key == "timestamp") span.start = time_from_micros(read_unsigned(value, decoding_));
    if (key == "duration") duration_micros_ = read_unsigned(value, decoding_);
    if (key == "shared") shared_ = value.is_bool() && value.get_bool().value();
    if (key == "localEndpoint" || key == "remoteEndpoint") read_endpoint(value, key == "localEndpoint");
    if (key == "annotations") for_each_item(value, decoding_, [&](Element item) { read_annotation(item); });
  });
  // Last, so that a tag wins over what an endpoint implied.
  if (const auto tags = member_of(record, "tags")) {
    for (const Attribute& tag : read_plain_attributes(*tags, decoding_)) apply_tag(tag, span, origin_.scope, decoding_);
  }
  span.attributes = decoding_.take_attributes();
}

void ZipkinReader::read_endpoint(Element endpoint, bool is_local) {
  const bool has_ipv4 = member_of(endpoint, "ipv4").has_value();
  for_each_member(endpoint, decoding_, [&](std::string_view key, Element value) {
    const auto keep_as = [&](std::string_view name) {
      decoding_.attributes.add({name, read_plain_value(value, decoding_)});
    };
    if (key == "serviceName" && is_local) service_ = read_text(value, decoding_);
    if (key == "serviceName" && !is_local) keep_as("peer.service");
    if (key == (has_ipv4 ? "ipv4" : "ipv6")) keep_as(is_local ? "network.local.address" : "network.peer.address");
    if (key == "port") keep_as(is_local ? "network.local.port" : "network.peer.port");
  });
}

void ZipkinReader::read_annotation(Element annotation) {
  SpanEvent event;
  for_each_member(annotation, decoding_, [&](std::string_view key, Element value) {
    if (key == "timestamp") event.time = time_from_micros(read_unsigned(value, decoding_));
    if (key == "value") event.name = read_text(value, decoding_);
  });
  draft_.add_event(event);
  if (event.time == kNoTime) return;
  first_annotation_ = first_annotation_ == kNoTime ? event.time : std::min(first_annotation_, event.time);
  last_annotation_ = std::max(last_annotation_, event.time);
}

void ZipkinReader::remember(TraceId trace, SpanId id) {
  Known& known = known_[{trace, id}];
  if (id && !known.parent) known.parent = draft_.ids.parent.value_or(SpanId());
  const bool is_stated = draft_.span.start != kNoTime;
  const Timestamp start = is_stated ? draft_.span.start : first_annotation_;
  if (start == kNoTime || (known.is_stated && !is_stated)) return;
  if (known.start == kNoTime || is_stated != known.is_stated || start < known.start) known.start = start;
  known.is_stated = is_stated;
}

Timestamp ZipkinReader::inherited_start(TraceId trace, SpanId id) {
  // Each ancestor on the way first gets the trace's start, which ends a cycle, and then the result, which shortens
  // later walks.
  const Timestamp of_trace = known_.at({trace, SpanId()}).start;
  if (of_trace == kNoTime) return kNoTime;
  std::vector<Known*> path;
  auto found = known_.find({trace, id});
  for (; found != known_.end() && found->second.start == kNoTime; found = known_.find({trace, found->second.parent})) {
    path.emplace_back(&found->second)->start = of_trace;
  }
  const Timestamp start = found == known_.end() ? of_trace : found->second.start;
  for (Known* step : path) step->start = start;
  return start;
}

void ZipkinReader::deliver() {
  Span& span = draft_.span;
  if (duration_micros_ > 0) span.end = end_after(span.start, duration_micros_);
  AttributeList& resource = decoding_.inner_attributes;
  if (!service_.empty()) resource.add({"service.name", Value::of_string(service_)});
  for (const std::string_view key : kResourceTags) {
    if (const Value* value = find_attribute(span.attributes, key)) resource.add({key, *value});
  }
  origin_.resource = resource.take(decoding_.arena, decoding_.tally);
  sink_.set_origin(origin_);
  draft_.deliver(decoding_, sink_);
}

void decode_zipkin(std::string_view body, SpanSink& sink, Tally& tally) {
  JsonParser parser;
  const Element list = parser.parse(body, tally);
  if (!list.is_array()) fail(Fault::kInvalid, "the body must be a JSON array of Zipkin v2 spans");
  ZipkinReader reader(sink, tally);
  for (const Element record : simdjson::dom::array(list)) reader.add(record);
  reader.finish();
}

}  // namespace spanfold::formats
