#pragma once

#include "base/time.h"
#include "model/attribute.h"

// What tells generated data from real data.
namespace spanfold::demo {

// Every resource has it.
inline constexpr Attribute kDemoMark{"spanfold.demo", {ValueType::kBool, "true"}};

// Activity rows get versions in 1970. These rise with the time, yet lose against that of any real row.
constexpr Timestamp demo_version(Timestamp time) { return kEarliest + (time - kEarliest) / 1000; }
inline constexpr Timestamp kLastDemoVersion = demo_version(kLatest);

}  // namespace spanfold::demo
