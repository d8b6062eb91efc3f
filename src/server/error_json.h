#pragma once

#include "base/json.h"
#include "errors/events.h"
#include "errors/group.h"
#include "model/buckets.h"

// Error groups and events as the API gives them.
namespace spanfold::server {

json::object group_json(const errors::Group& group, const Buckets& buckets);
json::object event_json(const errors::StoredEvent& event);
json::array counts_json(const std::vector<errors::ValueCount>& counts);

}  // namespace spanfold::server
