#include "formats/sentry/sentry.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/compression.h"
#include "formats/sentry/event.h"
#include "formats/sentry/scrub.h"
#include "formats/sentry/span.h"

namespace spanfold::formats {
namespace {

std::string_view take_envelope_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

// Without a length, a payload is one line.
std::string_view take_payload(std::string_view& rest, Element item_header) {
  const auto length = member_of(item_header, "length");
  if (!length) return take_envelope_line(rest);
  if (!length->is_uint64() || length->get_uint64().value() > rest.size()) {
    fail(Fault::kInvalid, "an item's length isn't within the {} bytes that are left of the Sentry envelope",
         rest.size());
  }
  const std::string_view payload = rest.substr(0, length->get_uint64().value());
  rest.remove_prefix(payload.size());
  return payload;
}

Element parse_envelope_part(JsonParser& parser, std::string_view text, std::string_view part, Tally& tally) {
  try {
    const Element element = parser.parse(text, tally);
    if (!element.is_object()) fail(Fault::kInvalid, "not a JSON object");
    return element;
  } catch (const Error& error) {
    fail(error.fault(), "can't read {} of the Sentry envelope: {}", part, error.what());
  }
}

// How far the sender's clock is behind. A smaller difference is the time that the request took.
Duration clock_drift(Element header) {
  constexpr std::chrono::minutes kLongestDelay(55);
  const Timestamp sent = sentry::time_at(header, "/sent_at");
  const Duration drift = now() - sent;
  return sent != kEarliest && std::chrono::abs(drift) > kLongestDelay ? drift : Duration::zero();
}

class ItemReader {
 public:
  ItemReader(const SentryIntake& intake, Duration drift) : intake_(intake), drift_(drift) {}

  void add_event(Element body, std::string_view fallback_id) {
    outer_.reset();
    ErrorEvent event = sentry::read_event(body, outer_);
    if (event.sender_id.empty()) event.sender_id = fallback_id;
    event.time = moved(event.time, drift_);
    const Attributes resource = sentry::read_resource(body, event.attributes, intake_.project, outer_);
    if (outer_.past_limit) {
      fail(Fault::kInvalid, "the event has a value nested over {} deep, or over {} tags: send less context",
           kDeepestValue, kLongestList);
    }
    if (intake_.scrubs) {
      for (std::string_view* text : {&event.message, &event.stack}) *text = sentry::scrub(*text, outer_.arena);
      event.attributes = sentry::scrub(event.attributes, outer_.arena);
    }
    intake_.errors.add(event, {.resource = resource});
  }

  void add_transaction(Element body) {
    add_first_span(body, sentry::read_transaction);
    for (const Element span : items_at(body, {"/spans"})) {
      inner_.reset();
      draft_.reset();
      sentry::read_span(span, draft_, inner_);
      deliver(inner_);
    }
  }

  void add_spans(Element body) {
    if (!element_at(body, "/items")) return add_first_span(body, sentry::read_span);
    for (const Element span : items_at(body, {"/items"})) add_first_span(span, sentry::read_span);
  }

 private:
  static Timestamp moved(Timestamp time, Duration by) {
    return time == kEarliest ? time : std::clamp(time + by, kEarliest, kLatest);
  }

  // The first of a resource.
  void add_first_span(Element body, void (*read)(Element, SpanDraft&, Decoding&)) {
    outer_.reset();
    draft_.reset();
    read(body, draft_, outer_);
    intake_.spans.set_origin(
        {.resource = sentry::read_resource(body, draft_.span.attributes, intake_.project, outer_)});
    deliver(outer_);
  }

  // Spans move by whole minutes, so that a trace stays in one piece.
  void deliver(Decoding& decoding) {
    Span& span = draft_.span;
    for (Timestamp* time : {&span.start, &span.end})
      *time = moved(*time, std::chrono::round<std::chrono::minutes>(drift_));
    span.is_timed_by_arrival = drift_ != Duration::zero();
    if (intake_.scrubs) {
      span.name = sentry::scrub(span.name, decoding.arena);
      span.attributes = sentry::scrub(span.attributes, decoding.arena);
    }
    draft_.deliver(decoding, intake_.spans);
  }

  const SentryIntake& intake_;
  Duration drift_;
  Decoding outer_{intake_.tally};
  Decoding inner_{intake_.tally};
  SpanDraft draft_;
};

}  // namespace

std::string decode_sentry_envelope(std::string_view envelope, const SentryIntake& intake) {
  JsonParser parser;
  const auto parse = [&](std::string_view text, std::string_view part) {
    return parse_envelope_part(parser, text, part, intake.tally);
  };
  const Element header = parse(take_envelope_line(envelope), "the header");
  std::string event_id(text_at(header, "/event_id"));

  ItemReader reader(intake, clock_drift(header));
  while (!envelope.empty()) {
    const std::string_view line = take_envelope_line(envelope);
    if (trim(line).empty()) continue;
    const Element item_header = parse(line, "an item's header");
    const std::string_view payload = take_payload(envelope, item_header);
    const std::string_view type = text_at(item_header, "/type");
    if (type == "event") {
      reader.add_event(parse(payload, "the event"), event_id);
    } else if (type == "transaction") {
      reader.add_transaction(parse(payload, "the transaction"));
    } else if (type == "span") {
      reader.add_spans(parse(payload, "the spans"));
    } else {
      intake.tally.add(Counter::kSkippedSentryItem);
    }
  }
  return event_id;
}

Compression unwrap_sentry_event(std::string& body) {
  std::optional<std::string> packed = body.starts_with('e') ? decode_base64(trim(body)) : std::nullopt;
  if (!packed) return Compression::kNone;
  body = std::move(*packed);
  return Compression::kDeflate;
}

std::string decode_sentry_event(std::string_view body, const SentryIntake& intake) {
  JsonParser parser;
  const Element event = parser.parse(body, intake.tally);
  if (!event.is_object()) fail(Fault::kInvalid, "a Sentry event is a JSON object");
  ItemReader reader(intake, Duration::zero());
  text_at(event, "/type") == "transaction" ? reader.add_transaction(event) : reader.add_event(event, "");
  return std::string(text_at(event, "/event_id"));
}

std::string sentry_key_in(std::string_view envelope) {
  JsonParser parser;
  Tally ignored;
  const auto header = parser.try_parse(take_envelope_line(envelope), ignored);
  std::string_view dsn = header ? text_at(*header, "/dsn") : "";
  if (!dsn.contains("://") || !dsn.contains('@')) return "";
  dsn.remove_prefix(dsn.find("://") + 3);
  return std::string(dsn.substr(0, dsn.find_first_of(":@")));
}

}  // namespace spanfold::formats
