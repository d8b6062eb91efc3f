#pragma once

#include <string_view>
#include <vector>

#include "net/request.h"

namespace spanfold::net {

// The contents of the parts of a `multipart/form-data` body. Throws kInvalid.
std::vector<std::string_view> parts_of(const Request& request);

}  // namespace spanfold::net
