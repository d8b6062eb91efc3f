-- The logs that name a trace, of any severity. They are only ever read by that trace.
CREATE TABLE IF NOT EXISTS trace_logs
(
    tenant          LowCardinality(String),
    day             Date,
    trace_id        UInt128,
    time            Int64 CODEC(Delta, ZSTD(1)),
    id              UInt64 CODEC(NONE),  -- A hash of all that a repeat shares.
    span_id         UInt64,
    severity        LowCardinality(String),
    body            String,
    service         LowCardinality(String),
    attributes      Map(LowCardinality(String), String),
    attribute_types LowCardinality(String),
    resource        LowCardinality(String),  -- Typed JSON, for erasure to look at.

    INDEX times time TYPE minmax GRANULARITY 64
)
ENGINE = MergeTree
PARTITION BY day
PRIMARY KEY (tenant, trace_id)
ORDER BY (tenant, trace_id, time, id)
SETTINGS index_granularity = 1024, index_granularity_bytes = 2097152, default_compression_codec = 'ZSTD(1)';

-- The service map of each closed hour, and of each five minutes of it. A row counts only while its digest is that of
-- the stored spans.
CREATE TABLE IF NOT EXISTS service_edges
(
    tenant  LowCardinality(String),
    day     Date,
    minutes UInt8,
    start   Int64,
    digest  UInt64,
    edges   String  -- JSON: [from, to, kind, env, errors, [nanoseconds, count, ...]] for each.
)
ENGINE = ReplacingMergeTree
PARTITION BY day
ORDER BY (tenant, minutes, start)
SETTINGS index_granularity = 32, default_compression_codec = 'ZSTD(1)';
