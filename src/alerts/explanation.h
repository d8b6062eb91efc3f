#pragma once

#include "alerts/alert.h"
#include "alerts/rule.h"
#include "store/reader.h"

namespace spanfold::alerts {

// Sets the alert's summary and its link, from its value.
void summarize(const Tenant& tenant, const Rule& rule, Alert& alert);

// Adds an example and the last deployment, as far as the store has any.
void add_details(store::Reader& reader, const Rule& rule, Alert& alert);

}  // namespace spanfold::alerts
