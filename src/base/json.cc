#include "base/json.h"

#include <array>
#include <cmath>
#include <utility>

#include <boost/json/parse.hpp>
#include <boost/json/serializer.hpp>
#include <fmt/format.h>

#include "base/error.h"

namespace spanfold {
namespace {

template <typename Source>
void append_serialized(std::string& out, const Source& source) {
  json::serializer serializer;
  serializer.reset(source);
  std::array<char, 512> buffer;
  while (!serializer.done()) out += serializer.read(buffer.data(), buffer.size());
}

void append_double(std::string& out, double number) {
  const std::string digits = std::isfinite(number) ? fmt::to_string(number) : "null";
  out += digits;
  if (digits.find_first_not_of("-0123456789") == std::string::npos) out += ".0";
}

// Ends a list whose every item was followed by a comma.
void close_list(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) { append_serialized(out, json::string_view(text)); }

void append_text(std::string& out, const json::value& value) {
  if (const auto* object = value.if_object()) {
    out += '{';
    for (const auto& [key, member] : *object) {
      append_json_string(out, key);
      out += ':';
      append_text(out, member);
      out += ',';
    }
    close_list(out, '}');
  } else if (const auto* array = value.if_array()) {
    out += '[';
    for (const auto& item : *array) {
      append_text(out, item);
      out += ',';
    }
    close_list(out, ']');
  } else if (value.is_double()) {
    append_double(out, value.get_double());
  } else {
    append_serialized(out, &value);
  }
}

std::string to_text(const json::value& value) {
  std::string text;
  append_text(text, value);
  return text;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  append_json_string(next_item(), name);
  text_ += ':';
  follows_item_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(const json::value& value) {
  append_text(next_item(), value);
  return *this;
}

JsonWriter& JsonWriter::value_from_text(std::string_view text) {
  next_item() += text;
  return *this;
}

JsonWriter& JsonWriter::members(const json::object& object) {
  for (const auto& [name, member] : object) key(name).value(member);
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  next_item() += bracket;
  follows_item_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  follows_item_ = true;
  return *this;
}

std::string& JsonWriter::next_item() { return std::exchange(follows_item_, true) ? text_ += ',' : text_; }

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.max_depth = 128;  // The deepest attribute value, inside a reply.
  json::error_code error;
  json::value value = json::parse(text, error, {}, options);
  if (error) fail(Fault::kInvalid, "not valid JSON: {}", error.message());
  return value;
}

}  // namespace spanfold
