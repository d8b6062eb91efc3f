#include "formats/otlp/protobuf.h"

#include "base/error.h"
#include "base/json.h"
#include "model/attribute_json.h"

namespace spanfold::formats::otlp_protobuf {
namespace {

// For an array or a map, the text is its message, still encoded.
Value read_outermost(Message any_value, Decoding& decoding) {
  Value value;
  while (any_value.next()) {
    switch (any_value.tag_and_type()) {
      case delimited(1): value = Value::of_string(decoding.text(bytes_of(any_value))); break;
      case varint(2): value = Value::of_bool(any_value.get_uint64() != 0); break;
      case varint(3): value = Value::of_int(any_value.get_int64(), decoding.arena); break;
      case fixed64(4): value = Value::of_double(any_value.get_double(), decoding.arena); break;
      case delimited(5): value = {ValueType::kArray, bytes_of(any_value)}; break;
      case delimited(6): value = {ValueType::kMap, bytes_of(any_value)}; break;
      case delimited(7): value = Value::of_bytes(bytes_of(any_value), decoding.arena); break;
      default: any_value.skip();
    }
  }
  return value;
}

std::pair<std::string_view, Message> split_key_value(Message key_value, Decoding& decoding) {
  std::pair<std::string_view, Message> parts("", {});
  while (key_value.next()) {
    switch (key_value.tag_and_type()) {
      case delimited(1): parts.first = decoding.text(bytes_of(key_value)); break;
      case delimited(2): parts.second = key_value.get_message(); break;
      default: key_value.skip();
    }
  }
  return parts;
}

bool next_message(Message& message, uint32_t field) {
  return message.next(field, protozero::pbf_wire_type::length_delimited);
}

json::value expand(const Value& outermost, Decoding& decoding, int depth) {
  if (outermost.type != ValueType::kArray && outermost.type != ValueType::kMap) return to_plain_json(outermost);
  if (!decoding.allows_depth(depth)) return nullptr;
  Message items = message_of(outermost.text);
  const auto inner = [&](Message item) { return expand(read_outermost(item, decoding), decoding, depth + 1); };
  if (outermost.type == ValueType::kArray) {
    json::array array;
    while (next_message(items, 1)) array.push_back(inner(items.get_message()));
    return array;
  }
  json::object map;
  while (next_message(items, 1)) {
    const auto [key, value] = split_key_value(items.get_message(), decoding);
    if (!map.insert_or_assign(key, inner(value)).second) decoding.tally.add(Counter::kRepairedKey);
  }
  return map;
}

Scope read_scope(Message message, Decoding& decoding) {
  Scope scope{.attributes = read_attributes(message, 3, decoding)};
  while (message.next()) {
    switch (message.tag_and_type()) {
      case delimited(1): scope.name = decoding.text(bytes_of(message)); break;
      case delimited(2): scope.version = decoding.text(bytes_of(message)); break;
      default: message.skip();
    }
  }
  return scope;
}

// Fields come in any order, so a resource or a scope is looked for before the records that it applies to.
Message header_of(Message group) { return next_message(group, 1) ? group.get_message() : Message(); }

}  // namespace

Value read_value(Message any_value, Decoding& decoding) {
  const Value value = read_outermost(any_value, decoding);
  if (value.type != ValueType::kArray && value.type != ValueType::kMap) return value;
  return value_from_plain_json(expand(value, decoding, 1), decoding.arena);
}

Attribute read_attribute(Message key_value, Decoding& decoding) {
  const auto [key, value] = split_key_value(key_value, decoding);
  return {key, read_value(value, decoding)};
}

Attributes read_attributes(Message owner, uint32_t field, Decoding& decoding) {
  while (next_message(owner, field)) decoding.inner_attributes.add(read_attribute(owner.get_message(), decoding));
  return decoding.inner_attributes.take(decoding.arena, decoding.tally);
}

void for_each_record(std::string_view request, Tally& tally, Counter damaged,
                     const std::function<void(const Origin&)>& on_origin,
                     const std::function<void(Message, Decoding&)>& on_record) try {
  Decoding of_resource(tally);
  Decoding of_scope(tally);
  Decoding of_record(tally);
  for (Message resources = message_of(request); next_message(resources, 1);) {
    Message scopes = resources.get_message();
    of_resource.reset();
    const Attributes resource = read_attributes(header_of(scopes), 1, of_resource);
    while (next_message(scopes, 2)) {
      Message records = scopes.get_message();
      of_scope.reset();
      const Origin origin{resource, read_scope(header_of(records), of_scope)};
      on_origin(origin);
      while (next_message(records, 2)) {
        const Message record = records.get_message();
        of_record.reset();
        of_record.inherit_faults(of_resource);
        of_record.inherit_faults(of_scope);
        try {
          on_record(record, of_record);
        } catch (const protozero::exception&) {
          tally.add(damaged);
        }
      }
    }
  }
} catch (const protozero::exception& damage) {
  fail(Fault::kInvalid, "not valid OTLP protobuf: it is cut off or damaged ({})", damage.what());
}

}  // namespace spanfold::formats::otlp_protobuf
