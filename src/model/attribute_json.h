#pragma once

#include <string>

#include "base/arena.h"
#include "base/json_fwd.h"
#include "model/attribute.h"

namespace spanfold {

// The plain form, as in replies: `{"retries": 3}`. Bytes and non-finite doubles become strings.
void write_plain_json(JsonWriter& out, Attributes attributes);
json::value to_plain_json(const Value& value);
json::object to_plain_json(Attributes attributes);
Value value_from_plain_json(const json::value& value, Arena& arena);

// The typed form, as stored: `{"retries": ["i", "3"]}`. It loses nothing, and SQL can pick a value's text from it.
json::object to_typed_json(Attributes attributes);
Attributes attributes_from_typed_json(const json::value& object, Arena& arena);

}  // namespace spanfold
