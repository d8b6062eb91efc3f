#pragma once

#include "errors/stacks/frame.h"

namespace spanfold::errors {

// Whether a frame is of the runtime or a dependency, going by where its file lies or by its namespace.
bool is_library(const Frame& frame);

}  // namespace spanfold::errors
