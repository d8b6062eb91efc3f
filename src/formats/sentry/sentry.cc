#include "formats/sentry/sentry.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/sentry/event.h"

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

}  // namespace

std::string decode_sentry_envelope(std::string_view envelope, uint64_t project, ErrorSink& sink, Tally& tally) {
  JsonParser parser;
  const Element header = parse_envelope_part(parser, take_envelope_line(envelope), "the header", tally);
  std::string event_id(sentry::text_at(header, "/event_id"));

  Decoding decoding(tally);
  while (!envelope.empty()) {
    const std::string_view line = take_envelope_line(envelope);
    if (trim(line).empty()) continue;
    const Element item_header = parse_envelope_part(parser, line, "an item's header", tally);
    const std::string_view payload = take_payload(envelope, item_header);
    if (sentry::text_at(item_header, "/type") != "event") {
      tally.add(Counter::kSkippedSentryItem);
      continue;
    }
    decoding.reset();
    const Element body = parse_envelope_part(parser, payload, "the event", tally);
    ErrorEvent event = sentry::read_event(body, decoding);
    if (event.sender_id.empty()) event.sender_id = event_id;
    const Attributes resource = sentry::read_resource(body, event.attributes, project, decoding);
    if (decoding.past_limit) {
      fail(Fault::kInvalid, "the event has a value nested over {} deep, or over {} tags: send less context",
           kDeepestValue, kLongestList);
    }
    sink.add(event, {.resource = resource});
  }
  return event_id;
}

}  // namespace spanfold::formats
