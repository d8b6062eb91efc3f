#pragma once

#include <string>
#include <string_view>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

namespace spanfold {

namespace json = boost::json;

// Compact JSON. Doubles are written as people write them (`12.5`, where the library gives `1.25E1`), and always
// with a point or an exponent so that they read back as doubles.
std::string to_text(const json::value& value);
void append_text(std::string& out, const json::value& value);
void append_json_string(std::string& out, std::string_view text);

// For small documents: stored values, replies, request bodies. Throws kInvalid.
json::value parse_json(std::string_view text);

}  // namespace spanfold
