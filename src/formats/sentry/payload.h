#pragma once

#include <functional>
#include <string_view>

#include "formats/json_pointer.h"

// Reads the JSON that Sentry's SDKs send. Every field is optional, and one of the wrong type counts as absent.
namespace spanfold::formats::sentry {

// Unix seconds or RFC 3339, whose zone may be left out. Zero when there is neither.
Timestamp time_at(Element root, std::string_view pointer);

// Tags and headers come as an object or as a list of pairs.
void for_each_pair(Element root, std::string_view pointer, const std::function<void(std::string_view, Element)>& visit);

// These add to the attributes that `decoding` is collecting.
void copy_field(std::string_view key, Element root, Pointers pointers, Decoding& decoding);
void copy_pairs(std::string_view prefix, Element root, std::string_view pointer, Decoding& decoding);

}  // namespace spanfold::formats::sentry
