#pragma once

#include "base/json.h"
#include "traces/layout/stored_spans.h"

namespace spanfold::api {

enum class Detail {
  kFull,
  kOutline,  // Without attributes, resource, scope, events and links.
};

// A span as the API's replies have it.
json::object span_json(const traces::StoredSpan& span, Detail detail = Detail::kFull);

}  // namespace spanfold::api
