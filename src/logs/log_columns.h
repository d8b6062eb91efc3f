#pragma once

#include "base/ids.h"
#include "engine/block.h"
#include "ingest/attribute_columns.h"

namespace spanfold::logs {

// What a log's row and its pinned copy both have, beside the tenant and the day.
struct LogColumns {
  engine::Block& block;
  engine::Values<TraceId> trace_id{block, "trace_id", "UInt128"};
  engine::Values<Timestamp> time{block, "time", "Int64"};
  engine::Values<uint64_t> id{block, "id", "UInt64"};
  engine::Values<SpanId> span_id{block, "span_id", "UInt64"};
  engine::Labels severity{block, "severity"};
  engine::Texts body{block, "body"};
  engine::Labels service{block, "service"};
  ingest::AttributeColumns attributes{block};
  engine::Labels resource{block, "resource"};
};

}  // namespace spanfold::logs
