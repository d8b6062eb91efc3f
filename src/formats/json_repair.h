#pragma once

#include <string>
#include <string_view>

#include "base/counters.h"

namespace spanfold::formats {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Rewrites the tokens that senders produce and simdjson refuses, so that one of them doesn't cost a whole batch.
// Bad bytes and halves of surrogate pairs become U+FFFD, an integer past 64 bits becomes a double, and bare NaN and
// infinities become strings. What is nested hundreds deep becomes null. Anything else is left for the parser to judge.
std::string repair_json(std::string_view text, Tally& tally);

}  // namespace spanfold::formats
