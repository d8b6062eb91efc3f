#pragma once

#include <string>
#include <string_view>

namespace spanfold::errors {

// The family that uap-core's rules give a User-Agent header, such as `Chrome` or `Mobile Safari`.
// `Other` when no rule knows it, and empty for an empty header.
std::string browser_family(std::string_view user_agent);

}  // namespace spanfold::errors
