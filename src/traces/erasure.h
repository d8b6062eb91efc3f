#pragma once

#include <vector>

#include "store/attribute_match.h"
#include "store/erase.h"
#include "store/reader.h"

namespace spanfold::traces {

// The spans with such an attribute anywhere: on themselves, an event, a link, their scope or their resource.
store::RowSet spans_carrying(const store::AttributeMatch& match);

// The traces in which a span, a span's event or a resource has such an attribute, oldest first. One on a link or a
// scope tells of another trace, or of none.
std::vector<TraceId> traces_carrying(store::Reader& reader, const store::AttributeMatch& match);

}  // namespace spanfold::traces
