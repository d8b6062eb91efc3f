#pragma once

#include <string>
#include <string_view>

namespace spanfold::errors {

// A message with a value in the place of each map, struct, tuple or list that is printed in it. Of their contents only
// what names a cause stays, such as the `code` of a reply. Takes time linear in the message's length.
std::string without_dumps(std::string_view message);

}  // namespace spanfold::errors
