#pragma once

#include <string_view>

#include <re2/re2.h>

namespace spanfold::errors {

// What a pattern's group has matched.
inline std::string_view view(re2::StringPiece group) { return {group.data(), group.size()}; }

}  // namespace spanfold::errors
