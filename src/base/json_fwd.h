#pragma once

// For headers. Boost.JSON itself (json.h) is slow to compile, so only the sources that use it include it.
namespace boost::json {
class array;
class object;
class value;
}  // namespace boost::json

namespace spanfold {
namespace json = boost::json;
class JsonWriter;
}  // namespace spanfold
