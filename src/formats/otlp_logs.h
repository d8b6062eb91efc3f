#pragma once

#include <string_view>

#include "base/counters.h"
#include "formats/otlp.h"
#include "model/error_event.h"

namespace spanfold::formats {

// Reads an ExportLogsServiceRequest, hands on the records that are errors and counts the others. Fails as
// `decode_otlp_traces` does.
void decode_otlp_logs(std::string_view request, Encoding encoding, ErrorSink& sink, Tally& tally);

}  // namespace spanfold::formats
