-- Spans and their rollups. docs/storage.md explains the layout.
--
-- Times are Int64 nanoseconds since the epoch, and buckets are named for their first minute since the epoch.
-- A rollup is a projection, read through the view of the same name, which gives its columns plain names.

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
    flags           UInt32,

    INDEX attribute_values mapValues(attributes) TYPE bloom_filter(0.01) GRANULARITY 2,

    -- Where a trace's spans are. Times are offsets into the tick, which halves their size.
    PROJECTION trace_summary
    (
        SELECT tenant, trace_id, tick, day, min(start % 10000000000), max(start % 10000000000 + duration)
        GROUP BY tenant, trace_id, tick, day
    ) WITH SETTINGS (index_granularity = 256),

    -- Every facet key. Sketches are dear to merge, so the finest tier has counts alone.
    PROJECTION facets_daily
    (
        SELECT tenant, minute - minute % 1440, day,
               service, name, method, http_status, env, namespace, version, kind, status, error, root,
               count(), min(duration), max(duration), quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 1440, day,
                 service, name, method, http_status, env, namespace, version, kind, status, error, root
    ),
    PROJECTION facets_hourly
    (
        SELECT tenant, minute - minute % 60, day,
               service, name, method, http_status, env, namespace, version, kind, status, error, root,
               count(), min(duration), max(duration), quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 60, day,
                 service, name, method, http_status, env, namespace, version, kind, status, error, root
    ),
    PROJECTION facets_5min
    (
        SELECT tenant, minute - minute % 5, day,
               service, name, method, http_status, env, namespace, version, kind, status, error, root,
               count()
        GROUP BY tenant, minute - minute % 5, day,
                 service, name, method, http_status, env, namespace, version, kind, status, error, root
    ),

    -- The keys that most charts are filtered by, for a tenth of the sketches.
    PROJECTION latency_hourly
    (
        SELECT tenant, minute - minute % 60, day, service, env, error, root,
               count(), min(duration), max(duration), quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 60, day, service, env, error, root
    ),
    PROJECTION latency_5min
    (
        SELECT tenant, minute - minute % 5, day, service, env, error, root,
               count(), min(duration), max(duration), quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 5, day, service, env, error, root
    ),

    -- Tells whether an attribute filter has to look at resources too, which keeps it from using the index.
    PROJECTION resources_daily
    (
        SELECT tenant, minute - minute % 1440, day, resource, count()
        GROUP BY tenant, minute - minute % 1440, day, resource
    )
)
ENGINE = MergeTree
PARTITION BY day
PRIMARY KEY (tenant, tick, trace_id)
ORDER BY (tenant, tick, trace_id, start)
SETTINGS index_granularity = 4096, min_compress_block_size = 8192, default_compression_codec = 'ZSTD(1)',
         string_serialization_version = 'single_stream',  -- Lengths beside their texts compress better.
         min_bytes_for_wide_part = 67108864,  -- A wide part has each dictionary once, not once a granule.
         deduplicate_merge_projection_mode = 'rebuild', lightweight_mutation_projection_mode = 'rebuild'
COMMENT 'sharded by trace_id';

CREATE VIEW IF NOT EXISTS trace_summary AS
SELECT tenant, trace_id, tick, day,
       tick * 10000000000 + finalizeAggregation(`min(modulo(start, 10000000000))`) AS first_start,
       tick * 10000000000 + finalizeAggregation(`max(plus(modulo(start, 10000000000), duration))`) AS last_end
FROM mergeTreeProjection(currentDatabase(), 'spans', 'trace_summary');

-- Its key alone, which takes a third less time to plan.
CREATE VIEW IF NOT EXISTS trace_ticks AS
SELECT tenant, trace_id, tick, day FROM mergeTreeProjection(currentDatabase(), 'spans', 'trace_summary');

-- Stands in for trace_summary where that is switched off or incomplete.
CREATE VIEW IF NOT EXISTS trace_summary_from_raw AS
SELECT tenant, trace_id, tick, day, start AS first_start, start + duration AS last_end
FROM spans;

CREATE VIEW IF NOT EXISTS facets_daily AS
SELECT tenant, `minus(minute, modulo(minute, 1440))` AS bucket, day,
       service, name, method, http_status, env, namespace, version, kind, status, error, root,
       finalizeAggregation(`count()`) AS span_count,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'spans', 'facets_daily');

CREATE VIEW IF NOT EXISTS facets_hourly AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day,
       service, name, method, http_status, env, namespace, version, kind, status, error, root,
       finalizeAggregation(`count()`) AS span_count,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'spans', 'facets_hourly');

CREATE VIEW IF NOT EXISTS facets_5min AS
SELECT tenant, `minus(minute, modulo(minute, 5))` AS bucket, day,
       service, name, method, http_status, env, namespace, version, kind, status, error, root,
       finalizeAggregation(`count()`) AS span_count
FROM mergeTreeProjection(currentDatabase(), 'spans', 'facets_5min');

CREATE VIEW IF NOT EXISTS latency_hourly AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, service, env, error, root,
       finalizeAggregation(`count()`) AS span_count,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'spans', 'latency_hourly');

CREATE VIEW IF NOT EXISTS latency_5min AS
SELECT tenant, `minus(minute, modulo(minute, 5))` AS bucket, day, service, env, error, root,
       finalizeAggregation(`count()`) AS span_count,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'spans', 'latency_5min');

CREATE VIEW IF NOT EXISTS resources_daily AS
SELECT tenant, `minus(minute, modulo(minute, 1440))` AS bucket, day, resource,
       finalizeAggregation(`count()`) AS span_count
FROM mergeTreeProjection(currentDatabase(), 'spans', 'resources_daily');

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
