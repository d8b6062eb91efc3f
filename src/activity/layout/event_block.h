#pragma once

#include <span>
#include <string>

#include "activity/layout/rows.h"
#include "store/reader.h"

namespace spanfold::activity {

// The Native block that stores the `chosen` rows, which have distinct ids, as of `version`. It also deletes each event
// at every other place in the table's order that it has had, so one insert moves it. Deletions spare the events created
// before `keep_before`. Empty if nothing is new.
std::string encode_events(store::Reader& reader, const Rows& rows, std::span<const uint32_t> chosen, Timestamp version,
                          Timestamp keep_before);

}  // namespace spanfold::activity
