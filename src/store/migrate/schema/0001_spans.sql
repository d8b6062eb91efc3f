-- Spans as format 5 had them, but for their rollups, which format 8 drops. Its stores and backups bring their rows
-- here, and src/traces/layout/conversion.h moves them on.
CREATE TABLE IF NOT EXISTS spans
(
    tenant          LowCardinality(String),
    day             Date,  -- Of the start; of the arrival for a span that is older than the retention.
    minute          UInt32 CODEC(Delta, ZSTD(1)),
    tick            UInt32 CODEC(Delta, ZSTD(1)),  -- Ten seconds.
    trace_id        UInt128,
    span_id         UInt64 CODEC(NONE),
    parent_span_id  UInt64,  -- 0 for a root.
    start           Int64 CODEC(Delta, T64('bit'), ZSTD(1)),
    duration        Int64 CODEC(T64, ZSTD(1)),

    -- The facet keys, computed at ingest. An absent value is ''.
    service         LowCardinality(String),
    name            LowCardinality(String),
    method          LowCardinality(String),
    http_status     LowCardinality(String),
    env             LowCardinality(String),
    namespace       LowCardinality(String),
    version         LowCardinality(String),
    kind            Enum8('internal' = 0, 'server' = 1, 'client' = 2, 'producer' = 3, 'consumer' = 4),
    status          Enum8('unset' = 0, 'ok' = 1, 'error' = 2),
    error           Bool,
    root            Bool,

    sent_name       LowCardinality(String),
    attributes      Map(LowCardinality(String), String) CODEC(ZSTD(3)),
    attribute_types LowCardinality(String),  -- A letter for each attribute, in order.
    resource        LowCardinality(String),  -- JSON: {"key": [type letter, text]}
    scope           LowCardinality(String),  -- JSON
    status_message  String,
    extras          String,  -- JSON of the events, links and trace state; '' when there are none.
    flags           UInt32
)
ENGINE = MergeTree
PARTITION BY day
PRIMARY KEY (tenant, tick, trace_id)
ORDER BY (tenant, tick, trace_id, start)
SETTINGS index_granularity = 4096, min_compress_block_size = 8192, default_compression_codec = 'ZSTD(1)',
         string_serialization_version = 'single_stream',  -- Lengths beside their texts compress better.
         min_bytes_for_wide_part = 67108864,  -- A wide part has each dictionary once, not once a granule.
         deduplicate_merge_projection_mode = 'rebuild', lightweight_mutation_projection_mode = 'rebuild';

-- The days on which some part of any table lacks a rollup or has it broken. Reading a projection skips such parts
-- in silence. Each half reads the parts once, so that an insert or a merge can't make a gap appear.
CREATE VIEW IF NOT EXISTS uncovered_days AS
SELECT rollups.name AS rollup, toDateOrZero(parts.partition) AS day
FROM (SELECT table, partition, projections FROM system.parts
      WHERE database = currentDatabase() AND active AND rows > 0) AS parts
JOIN (SELECT table, name FROM system.projections WHERE database = currentDatabase()) AS rollups USING table
WHERE NOT has(parts.projections, rollups.name)
UNION DISTINCT
SELECT name AS rollup, toDateOrZero(partition) AS day
FROM system.projection_parts
WHERE database = currentDatabase() AND active AND is_broken;
