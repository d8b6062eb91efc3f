#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/counters.h"
#include "base/json_fwd.h"
#include "model/span.h"

// A span as one row of plain columns, which is how Parquet files hold it. docs/files.md lists the columns.
namespace spanfold::formats {

// What a row says of the span's trace.
struct PlaceInTrace {
  int64_t logical_clock = 0;
  Timestamp trace_start;
};

// By column name, with ids in hex.
json::object to_flat_row(const Span& span, const Origin& origin, const PlaceInTrace& place);

// A row as any writer left it. A null is empty or 0, and ids are bytes or hex.
struct FlatRow {
  std::string_view trace_id, span_id, parent_span_id, span_name, status_message, attributes_json, resource_json;
  std::string_view scope_json, events_json, links_json, trace_state, types_json;
  int64_t span_kind, status_code, process_id, thread_id, logical_clock, flags;
  int64_t start_time_nanos, end_time_nanos, duration_nanos;
};

class FlatRowReader {
 public:
  FlatRowReader(SpanSink& sink, Tally& tally);
  ~FlatRowReader();

  void add(const FlatRow& row);

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace spanfold::formats
