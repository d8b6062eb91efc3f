#pragma once

#include <map>
#include <string>
#include <string_view>

#include "store/reader.h"

namespace spanfold::traces {

// When each version of a service had its first stored span.
std::map<std::string, Timestamp> first_spans_by_version(store::Reader& reader, std::string_view service);

}  // namespace spanfold::traces
