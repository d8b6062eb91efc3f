#pragma once

#include <string>
#include <string_view>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "base/json_fwd.h"

namespace spanfold {

// Compact JSON. Doubles are written as people write them (`12.5`, where the library gives `1.25E1`), and always
// with a point or an exponent so that they read back as doubles.
std::string to_text(const json::value& value);
void append_text(std::string& out, const json::value& value);
void append_json_string(std::string& out, std::string_view text);

// Writes a document from front to back, for one that would take several times its size as a tree.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);
  JsonWriter& value(const json::value& value);
  // A value that is JSON text already.
  JsonWriter& value_from_text(std::string_view text);
  // Each as a key and its value.
  JsonWriter& members(const json::object& object);

  std::string take() { return std::move(text_); }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  std::string& next_item();

  std::string text_;
  bool follows_item_ = false;
};

// For small documents: stored values, replies, request bodies. Throws kInvalid.
json::value parse_json(std::string_view text);

}  // namespace spanfold
