#pragma once

#include <string_view>

#include "base/error.h"
#include "engine/engine.h"

namespace spanfold::engine {

// Work other than a user's query ran out of memory. It may fit in smaller pieces, or at a quieter time.
class OutOfMemory : public Error {
 public:
  explicit OutOfMemory(const std::string& message) : Error(Fault::kUnavailable, message) {}
};

// Throws the Error for one of ClickHouse's messages: `Code: 241. DB::Exception: ...`.
[[noreturn]] void throw_failure(std::string_view message, Workload workload);

}  // namespace spanfold::engine
