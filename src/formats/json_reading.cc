#include "formats/json_reading.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/json_repair.h"
#include "model/attribute_json.h"

namespace spanfold::formats {
namespace {

using simdjson::dom::element_type;

template <typename Number>
std::optional<Id<Number>> read_id(Element element) {
  std::string_view text;
  if (element.get(text) != simdjson::SUCCESS) return std::nullopt;
  if (std::ranges::all_of(text, is_hex_digit)) {
    // Some senders write a span id at the width of a trace id.
    while (text.size() > 2 * sizeof(Number) && text.front() == '0') text.remove_prefix(1);
    return Id<Number>::from_hex(text);
  }
  const auto bytes = decode_base64(text);
  if (!bytes || (bytes->size() != sizeof(Number) && bytes->size() != sizeof(uint64_t))) return std::nullopt;
  return Id<Number>::from_bytes(*bytes);
}

uint64_t whole_part(double number) {
  return number >= 0x1p64 ? std::numeric_limits<uint64_t>::max() : number > 0 ? static_cast<uint64_t>(number) : 0;
}

json::value copy_nested(Element element, Decoding& decoding, int depth) {
  if (element.is_uint64() && !element.is_int64()) return element.get_uint64().value();
  if (!element.is_array() && !element.is_object()) return to_plain_json(read_plain_value(element, decoding));
  if (!decoding.allows_depth(depth)) return nullptr;
  if (element.is_array()) {
    json::array array;
    for (const Element item : simdjson::dom::array(element)) array.push_back(copy_nested(item, decoding, depth + 1));
    return array;
  }
  json::object map;
  for (const auto [key, value] : simdjson::dom::object(element)) {
    if (!map.insert_or_assign(key, copy_nested(value, decoding, depth + 1)).second) {
      decoding.tally.add(Counter::kRepairedKey);
    }
  }
  return map;
}

}  // namespace

Element JsonParser::parse(std::string_view text, Tally& tally) {
  const auto root = try_parse(text, tally);
  if (!root) fail(Fault::kInvalid, "{}", root.error());
  return *root;
}

std::expected<Element, std::string> JsonParser::try_parse(std::string_view text, Tally& tally) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  Element root;
  simdjson::error_code error = parser_.parse(text.data(), text.size()).get(root);
  if (error != simdjson::SUCCESS) {
    const std::string repaired = repair_json(text, tally);
    error = parser_.parse(repaired.data(), repaired.size()).get(root);
  }
  if (error != simdjson::SUCCESS)
    return std::unexpected(fmt::format("not valid JSON: {}", simdjson::error_message(error)));
  return root;
}

std::optional<Element> member_of(Element object, std::string_view key) {
  Element member;
  if (object[key].get(member) != simdjson::SUCCESS || member.is_null()) return std::nullopt;
  return member;
}

std::string_view read_text(Element element, Decoding& decoding) {
  if (element.is_string()) return element.get_string().value_unsafe();
  decoding.malformed = true;
  return "";
}

uint64_t read_unsigned(Element element, Decoding& decoding) {
  if (element.is_uint64()) return element.get_uint64().value();
  if (element.is_number()) return whole_part(element.get_double().value());
  const std::string_view text = read_text(element, decoding);
  if (const auto number = parse_number<uint64_t>(text)) return *number;
  if (const auto number = parse_number<double>(text)) return whole_part(*number);
  decoding.malformed |= !text.empty();
  return 0;
}

Value read_plain_value(Element element, Decoding& decoding) {
  switch (element.type()) {
    case element_type::NULL_VALUE: return {};
    case element_type::STRING: return Value::of_string(element.get_string().value());
    case element_type::BOOL: return Value::of_bool(element.get_bool().value());
    case element_type::INT64: return Value::of_int(element.get_int64().value(), decoding.arena);
    case element_type::DOUBLE: return Value::of_double(element.get_double().value(), decoding.arena);
    default: return value_from_plain_json(copy_nested(element, decoding, 1), decoding.arena);
  }
}

Attributes read_plain_attributes(Element object, Decoding& decoding) {
  simdjson::dom::object members;
  if (object.get(members) != simdjson::SUCCESS) {
    decoding.malformed |= !object.is_null();
    return {};
  }
  for (const auto [key, value] : members) decoding.inner_attributes.add({key, read_plain_value(value, decoding)});
  return decoding.inner_attributes.take(decoding.arena, decoding.tally);
}

std::optional<TraceId> read_trace_id(Element element) { return read_id<Uint128>(element); }
std::optional<SpanId> read_span_id(Element element) { return read_id<uint64_t>(element); }

}  // namespace spanfold::formats
