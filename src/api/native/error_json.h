#pragma once

#include "base/json.h"
#include "errors/search/events.h"
#include "errors/search/group.h"
#include "model/buckets.h"

// Error groups and events as the API gives them.
namespace spanfold::api {

json::object group_json(const errors::Group& group, const Buckets& buckets);
json::object event_json(const errors::StoredEvent& event);
json::array counts_json(const std::vector<errors::ValueCount>& counts);

// Throws kInvalid.
errors::Fingerprint fingerprint_from(std::string_view text);

}  // namespace spanfold::api
