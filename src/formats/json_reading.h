#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include <simdjson.h>

#include "formats/decoding.h"

// What the JSON formats share. Null always means absent, and a wrong type sets `Decoding::malformed`.
namespace spanfold::formats {

using Element = simdjson::dom::element;

class JsonParser {
 public:
  // The result lasts until the next call. Takes what senders really write: a byte order mark, bad bytes, half a
  // surrogate pair, bare NaN and Infinity, integers past 64 bits, and any depth. Throws kInvalid for anything else.
  Element parse(std::string_view text, Tally& tally);
  // The same, with the parser's words for a failure.
  std::expected<Element, std::string> try_parse(std::string_view text, Tally& tally);

 private:
  simdjson::dom::parser parser_;
};

// Nothing when absent, or when `object` isn't one.
std::optional<Element> member_of(Element object, std::string_view key);

// Calls `visit(key, value)`.
void for_each_member(Element object, Decoding& decoding, const auto& visit) {
  simdjson::dom::object members;
  if (object.get(members) != simdjson::SUCCESS) {
    decoding.malformed |= !object.is_null();
    return;
  }
  for (const auto [key, value] : members) {
    if (!value.is_null()) visit(key, value);
  }
}

void for_each_item(Element array, Decoding& decoding, const auto& visit) {
  simdjson::dom::array items;
  if (array.get(items) != simdjson::SUCCESS) {
    decoding.malformed |= !array.is_null();
    return;
  }
  for (const Element item : items) visit(item);
}

std::string_view read_text(Element element, Decoding& decoding);
// From a number or from a string that holds one. A fraction is dropped, and a negative number gives 0.
uint64_t read_unsigned(Element element, Decoding& decoding);
// Any JSON value as an attribute's value, by its JSON type.
Value read_plain_value(Element element, Decoding& decoding);
// The members of an object, likewise.
Attributes read_plain_attributes(Element object, Decoding& decoding);

// An id of hex digits only is hex, and any other is base64. Nothing when it is malformed.
std::optional<TraceId> read_trace_id(Element element);
std::optional<SpanId> read_span_id(Element element);

}  // namespace spanfold::formats
