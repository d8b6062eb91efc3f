#include "formats/otlp/json.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/attribute_json.h"

namespace spanfold::formats::otlp_json {
namespace {

double read_double(Element element, Decoding& decoding) {
  if (element.is_number()) return element.get_double().value();
  const auto number = parse_number<double>(read_text(element, decoding));
  decoding.malformed |= !number;
  return number.value_or(0);
}

// JavaScript calls any whole number an integer, so one past 64 bits is kept as the double that it was.
Value read_integer(Element element, Decoding& decoding) {
  if (element.is_int64()) return Value::of_int(element.get_int64().value(), decoding.arena);
  if (element.is_string()) {
    if (const auto number = parse_number<int64_t>(element.get_string().value())) {
      return Value::of_int(*number, decoding.arena);
    }
  }
  const double number = read_double(element, decoding);
  const bool fits = std::abs(number) < 0x1p63 && std::trunc(number) == number;
  return fits ? Value::of_int(static_cast<int64_t>(number), decoding.arena) : Value::of_double(number, decoding.arena);
}

Value read_boolean(Element element, Decoding& decoding) {
  if (element.is_bool()) return Value::of_bool(element.get_bool().value());
  const std::string_view text = read_text(element, decoding);
  decoding.malformed |= text != "true" && text != "false";
  return Value::of_bool(text == "true");
}

Value read_bytes(Element element, Decoding& decoding) {
  const auto bytes = decode_base64(read_text(element, decoding));
  decoding.malformed |= !bytes;
  return Value::of_bytes(bytes.value_or(""), decoding.arena);
}

// A value, or for an array or a map only its type and the object that holds its `values`.
struct Outermost {
  Value value;
  std::optional<Element> holder;
};

Outermost read_outermost(Element any_value, Decoding& decoding) {
  Outermost result;
  for_each_field(any_value, decoding, [&](std::string_view key, Element content) {
    if (key == "stringValue") result = {Value::of_string(read_text(content, decoding))};
    if (key == "intValue") result = {read_integer(content, decoding)};
    if (key == "boolValue") result = {read_boolean(content, decoding)};
    if (key == "doubleValue") result = {Value::of_double(read_double(content, decoding), decoding.arena)};
    if (key == "bytesValue") result = {read_bytes(content, decoding)};
    if (key == "arrayValue") result = {{ValueType::kArray}, content};
    if (key == "kvlistValue") result = {{ValueType::kMap}, content};
  });
  return result;
}

std::pair<std::string_view, Outermost> split_key_value(Element key_value, Decoding& decoding) {
  std::pair<std::string_view, Outermost> parts("", {});
  for_each_member(key_value, decoding, [&](std::string_view key, Element content) {
    if (key == "key") parts.first = read_text(content, decoding);
    if (key == "value") parts.second = read_outermost(content, decoding);
  });
  return parts;
}

json::value expand(const Outermost& outermost, Decoding& decoding, int depth) {
  if (!outermost.holder) return to_plain_json(outermost.value);
  if (!decoding.allows_depth(depth)) return nullptr;
  json::value result = outermost.value.type == ValueType::kArray ? json::value(json::array()) : json::object();
  const auto add = [&](Element item) {
    if (auto* array = result.if_array()) {
      array->push_back(expand(read_outermost(item, decoding), decoding, depth + 1));
      return;
    }
    const auto [key, value] = split_key_value(item, decoding);
    const bool is_new = result.get_object().insert_or_assign(key, expand(value, decoding, depth + 1)).second;
    if (!is_new) decoding.tally.add(Counter::kRepairedKey);
  };
  decoding.malformed |= !outermost.holder->is_object();
  if (const auto items = member_of(*outermost.holder, "values")) for_each_item(*items, decoding, add);
  return result;
}

Value whole_value(const Outermost& outermost, Decoding& decoding) {
  return outermost.holder ? value_from_plain_json(expand(outermost, decoding, 1), decoding.arena) : outermost.value;
}

Scope read_scope(Element object, Decoding& decoding) {
  Scope scope;
  for_each_member(object, decoding, [&](std::string_view key, Element value) {
    if (key == "name") scope.name = read_text(value, decoding);
    if (key == "version") scope.version = read_text(value, decoding);
    if (key == "attributes") scope.attributes = read_attributes(value, decoding);
  });
  return scope;
}

std::optional<Element> field_of(Element object, std::span<const std::string_view> names) {
  simdjson::dom::object members;
  if (object.get(members) != simdjson::SUCCESS) return std::nullopt;
  KeyBuffer buffer;
  for (const auto [key, value] : members) {
    if (!value.is_null() && std::ranges::count(names, camel_case(key, buffer)) > 0) return value;
  }
  return std::nullopt;
}

void for_each_listed(Element owner, std::span<const std::string_view> names, const auto& visit) {
  if (!owner.is_object()) fail(Fault::kInvalid, "not valid OTLP JSON: expected an object that holds `{}`", names[0]);
  const auto list = field_of(owner, names);
  if (!list) return;
  if (!list->is_array()) fail(Fault::kInvalid, "not valid OTLP JSON: `{}` must be an array", names[0]);
  for (const Element item : simdjson::dom::array(*list)) visit(item);
}

// The query APIs of Tempo and Jaeger put a request inside an object of their own.
Element unwrapped(Element request) {
  constexpr std::array<std::string_view, 2> kWrappers{"trace", "result"};
  const auto inner = field_of(request, kWrappers);
  return inner && inner->is_object() ? *inner : request;
}

}  // namespace

std::string_view camel_case(std::string_view key, KeyBuffer& buffer) {
  if (key.size() > buffer.size() || !key.contains('_')) return key;
  size_t length = 0;
  for (size_t i = 0; i < key.size(); ++i) {
    const bool starts_word = i > 0 && key[i - 1] == '_' && key[i] >= 'a' && key[i] <= 'z';
    if (key[i] != '_') buffer[length++] = starts_word ? static_cast<char>(key[i] - 'a' + 'A') : key[i];
  }
  return {buffer.data(), length};
}

Value read_value(Element any_value, Decoding& decoding) {
  return whole_value(read_outermost(any_value, decoding), decoding);
}

Attributes read_attributes(Element list, Decoding& decoding) {
  for_each_item(list, decoding, [&](Element key_value) {
    const auto [key, value] = split_key_value(key_value, decoding);
    decoding.inner_attributes.add({key, whole_value(value, decoding)});
  });
  return decoding.inner_attributes.take(decoding.arena, decoding.tally);
}

std::optional<Element> resources_of(Element request, const Signal& signal) {
  return field_of(unwrapped(request), signal.resources);
}

void for_each_record(Element request, const Signal& signal, Tally& tally,
                     const std::function<void(const Origin&)>& on_origin,
                     const std::function<void(Element, Decoding&)>& on_record) {
  constexpr std::array<std::string_view, 2> kScope{"scope", "instrumentationLibrary"};
  Decoding of_resource(tally);
  Decoding of_scope(tally);
  Decoding of_record(tally);
  for_each_listed(unwrapped(request), signal.resources, [&](Element scopes) {
    of_resource.reset();
    const auto resource = member_of(scopes, "resource");
    const auto list = resource ? member_of(*resource, "attributes") : std::nullopt;
    const Attributes attributes = list ? read_attributes(*list, of_resource) : Attributes();
    for_each_listed(scopes, signal.scopes, [&](Element records) {
      of_scope.reset();
      const auto scope = field_of(records, kScope);
      const Origin origin{attributes, scope ? read_scope(*scope, of_scope) : Scope()};
      on_origin(origin);
      for_each_listed(records, {&signal.records, 1}, [&](Element record) {
        of_record.reset();
        of_record.inherit_faults(of_resource);
        of_record.inherit_faults(of_scope);
        on_record(record, of_record);
      });
    });
  });
}

}  // namespace spanfold::formats::otlp_json
