#pragma once

#include <functional>
#include <string_view>

#include "store/reader.h"
#include "traces/span_query.h"

namespace spanfold::traces {

enum class ExportUnit { kSpans, kTraces };         // The spans that match, or all spans of their traces.
enum class ExportFormat { kOtlpJson, kFlatRows };  // A line is a request of a few megabytes, or one span.

// Writes lines of JSON, oldest traces first. It holds some megabytes of spans at a time, whatever their number and
// size. A row's logical clock is the sender's if that puts every parent first, and else the derived one.
void export_spans(store::Reader& reader, const SpanQuery& query, ExportUnit unit, ExportFormat format,
                  const std::function<void(std::string_view)>& write);

}  // namespace spanfold::traces
