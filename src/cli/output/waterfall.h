#pragma once

#include "base/json_fwd.h"

namespace spanfold::cli {

// Prints the API's reply for one trace as a tree, with a bar for each span's time.
void print_waterfall(const json::object& trace);

}  // namespace spanfold::cli
