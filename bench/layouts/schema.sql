-- (a) The OpenTelemetry Collector's layout: its sort key, and the columns that the measured queries read.
CREATE TABLE otel_traces
(
    Timestamp          DateTime64(9) CODEC(Delta, ZSTD(1)),
    TraceId            String,
    SpanId             String,
    ParentSpanId       String,
    SpanName           LowCardinality(String),
    SpanKind           LowCardinality(String),
    ServiceName        LowCardinality(String),
    ResourceAttributes Map(LowCardinality(String), String),
    SpanAttributes     Map(LowCardinality(String), String),
    Duration           UInt64,
    StatusCode         LowCardinality(String)
)
ENGINE = MergeTree
PARTITION BY toDate(Timestamp)
ORDER BY (ServiceName, SpanName, toDateTime(Timestamp))
SETTINGS default_compression_codec = 'ZSTD(1)', min_bytes_for_wide_part = 10485760;

-- (b) The same with the usual rollup tables, fed by materialized views.
CREATE MATERIALIZED VIEW otel_recent
ENGINE = MergeTree
PARTITION BY toDate(Timestamp)
ORDER BY Timestamp
AS SELECT Timestamp, TraceId FROM otel_traces;

CREATE MATERIALIZED VIEW otel_summary
ENGINE = AggregatingMergeTree
PARTITION BY Day
ORDER BY TraceId
SETTINGS index_granularity = 256
AS SELECT toDate(Timestamp) AS Day, TraceId,
          minSimpleState(Timestamp) AS Began,
          maxSimpleState(toUnixTimestamp64Nano(Timestamp) + Duration) AS Ended,
          sumSimpleState(toUInt64(1)) AS Spans,
          sumSimpleState(toUInt64(StatusCode = 'Error')) AS Errors,
          groupUniqArrayArraySimpleState([toString(ServiceName)]) AS Services,
          maxSimpleState(if(ParentSpanId = '', toString(ServiceName), '')) AS RootService,
          maxSimpleState(if(ParentSpanId = '', toString(SpanName), '')) AS RootName
   FROM otel_traces
   GROUP BY Day, TraceId;

CREATE MATERIALIZED VIEW otel_facets
ENGINE = AggregatingMergeTree
PARTITION BY toDate(Hour)
ORDER BY (Hour, ServiceName, SpanName, Method, HttpStatus, Env, StatusCode)
AS SELECT toStartOfHour(Timestamp) AS Hour, ServiceName, SpanName, StatusCode,
          SpanAttributes['http.request.method'] AS Method,
          SpanAttributes['http.response.status_code'] AS HttpStatus,
          ResourceAttributes['deployment.environment.name'] AS Env,
          sumSimpleState(toUInt64(1)) AS Spans,
          minSimpleState(Duration) AS Shortest, maxSimpleState(Duration) AS Longest,
          quantilesDDState(0.01, 0.5, 0.95, 0.99)(Duration) AS Sketch
   FROM otel_traces
   GROUP BY Hour, ServiceName, SpanName, StatusCode, Method, HttpStatus, Env;

INSERT INTO otel_traces
SELECT fromUnixTimestamp64Nano(start), lower(hex(trace_id)), lower(hex(span_id)),
       if(root, '', lower(hex(parent_span_id))), name, initcap(toString(kind)), service,
       of_resource.shared, mapConcat(of_span.shared, attributes), duration, initcap(toString(status))
FROM span_rows
LEFT ANY JOIN (SELECT id, attributes AS shared FROM span_shapes WHERE $WITH_SHAPES) AS of_span ON of_span.id = shape
LEFT ANY JOIN (SELECT id, attributes AS shared FROM span_shapes WHERE $WITH_SHAPES) AS of_resource ON of_resource.id = resource_id
SETTINGS max_insert_threads = 2, min_insert_block_size_rows = 4000000, min_insert_block_size_bytes = 1000000000,
         max_memory_usage = 0;

-- The rollups get the best case, one part a day. The raw table's scans don't depend on its parts.
SYSTEM STOP MERGES otel_traces;
OPTIMIZE TABLE otel_recent FINAL;
OPTIMIZE TABLE otel_summary FINAL;
OPTIMIZE TABLE otel_facets FINAL
