-- Spans, with what they have in common stored once. docs/storage.md explains the layout.
--
-- Times are Int64 nanoseconds since the epoch, and buckets are named for their first minute since the epoch.
-- A rollup is a projection, read through the view of the same name, which gives its columns plain names.

-- The attributes that some spans, or their resources, have in common. A row never changes, and may be written again.
CREATE TABLE IF NOT EXISTS span_shapes
(
    tenant          LowCardinality(String),
    day             Date,  -- Each day has the shapes that its spans need.
    id              String,  -- A hash of the tenant and the rest.
    is_resource     Bool,
    attributes      Map(LowCardinality(String), String),
    attribute_types LowCardinality(String),  -- A letter for each attribute, in order.
    own_keys        Map(LowCardinality(String), String),  -- That a span may have a value of its own for; 'a' if an array.
    is_open         Bool  -- That goes for every key.
)
ENGINE = ReplacingMergeTree
PARTITION BY day
ORDER BY (tenant, id)
SETTINGS index_granularity = 256, default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS span_rows
(
    tenant          LowCardinality(String),
    day             Date,  -- Of the start; of the arrival for a span that is older than the retention.
    minute          UInt32 CODEC(Delta, ZSTD(1)),
    tick            UInt32 CODEC(Delta, ZSTD(1)),  -- Ten seconds.
    trace_id        UInt128,
    span_ids        UInt128,  -- Side by side, a parent's id compresses to a mention of where it stood before.
    span_id         UInt64 ALIAS toUInt64(span_ids),
    parent_span_id  UInt64 ALIAS toUInt64(bitShiftRight(span_ids, 64)),  -- 0 for a root.
    start           Int64 CODEC(Delta, T64('bit'), ZSTD(1)),
    duration        Int64 CODEC(T64, ZSTD(1)),
    weight          UInt64 CODEC(T64, ZSTD(1)),  -- How many spans it stands for after sampling, in 65,536ths.

    -- The facet keys and the name as sent, in one text: a rollup is quicker to key by one column than by eight. A byte
    -- that UTF-8 lacks parts them. An absent value is ''. The last two are `kind` and `error` again.
    labels          LowCardinality(String),
    service         LowCardinality(String) ALIAS substringIndex(labels, '\xFF', 1),
    env             LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 2), '\xFF', -1),
    name            LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 3), '\xFF', -1),
    sent_name       LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 4), '\xFF', -1),
    method          LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 5), '\xFF', -1),
    http_status     LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 6), '\xFF', -1),
    namespace       LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 7), '\xFF', -1),
    version         LowCardinality(String) ALIAS substringIndex(substringIndex(labels, '\xFF', 8), '\xFF', -1),
    kind            Enum8('internal' = 0, 'server' = 1, 'client' = 2, 'producer' = 3, 'consumer' = 4),
    status          Enum8('unset' = 0, 'ok' = 1, 'error' = 2),
    error           Bool,
    root            Bool,
    entry           Bool,

    shape           LowCardinality(String),  -- Two ids in span_shapes.
    resource_id     LowCardinality(String),
    attributes      Map(LowCardinality(String), String),  -- Those that its shape leaves to it.
    attribute_types LowCardinality(String),
    resource        LowCardinality(String),  -- Likewise, as JSON: {"key": [type letter, text]}; '' for none.
    scope           LowCardinality(String),  -- JSON
    status_message  String,
    extras          String,  -- JSON of the events, links and trace state; '' when there are none.
    flags           UInt32,

    INDEX attribute_values mapValues(attributes) TYPE bloom_filter(0.01) GRANULARITY 2,
    INDEX shapes shape TYPE bloom_filter(0.01) GRANULARITY 2,
    INDEX durations duration TYPE minmax GRANULARITY 1,
    INDEX linked_traces extractAll(extras, '"trace_id":"([0-9a-f]+)"') TYPE bloom_filter(0.01) GRANULARITY 8,

    -- Where a trace's spans are. Times are offsets into the tick, which halves their size.
    PROJECTION trace_summary
    (
        SELECT tenant, trace_id, tick, day, min(start % 10000000000), max(start % 10000000000 + duration)
        GROUP BY tenant, trace_id, tick, day
    ) WITH SETTINGS (index_granularity = 256),
    -- Every facet key, and the shape. Sketches are expensive to merge, so the finest tier has counts alone. They are
    -- expensive to read too, so granules are small.
    PROJECTION facets_daily
    (
        SELECT tenant, minute - minute % 1440, day, labels, kind, status, error, root, entry, shape,
               count(), sum(weight), sum(toInt128(duration)), min(duration), max(duration),
               quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 1440, day, labels, kind, status, error, root, entry, shape
    ) WITH SETTINGS (index_granularity = 512),
    PROJECTION facets_hourly
    (
        SELECT tenant, minute - minute % 60, day, labels, kind, status, error, root, entry, shape,
               count(), sum(weight), sum(toInt128(duration)), min(duration), max(duration),
               quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 60, day, labels, kind, status, error, root, entry, shape
    ) WITH SETTINGS (index_granularity = 512),
    PROJECTION facets_5min
    (
        SELECT tenant, minute - minute % 5, day, labels, kind, status, error, root, entry, shape,
               count(), sum(weight)
        GROUP BY tenant, minute - minute % 5, day, labels, kind, status, error, root, entry, shape
    ) WITH SETTINGS (index_granularity = 512),
    -- The keys that most charts are filtered by, for a tenth of the sketches.
    PROJECTION latency_hourly
    (
        SELECT tenant, minute - minute % 60, day, substringIndex(labels, '\xFF', 2), error, root, entry,
               count(), sum(weight), sum(toInt128(duration)), min(duration), max(duration),
               quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 60, day, substringIndex(labels, '\xFF', 2), error, root, entry
    ) WITH SETTINGS (index_granularity = 512),
    PROJECTION latency_5min
    (
        SELECT tenant, minute - minute % 5, day, substringIndex(labels, '\xFF', 2), error, root, entry,
               count(), sum(weight), sum(toInt128(duration)), min(duration), max(duration),
               quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 5, day, substringIndex(labels, '\xFF', 2), error, root, entry
    ) WITH SETTINGS (index_granularity = 512),
    -- The same two by resource, for a filter on a pod or a host. The first also has its longest spans' durations and ticks.
    PROJECTION resource_facets
    (
        SELECT tenant, minute - minute % 60, day, labels, kind, status, error, root, entry, shape, resource_id,
               count(), sum(weight), groupArraySorted(8)(toInt128(duration) * -360 - tick % 360)
        GROUP BY tenant, minute - minute % 60, day, labels, kind, status, error, root, entry, shape, resource_id
    ) WITH SETTINGS (index_granularity = 512),
    PROJECTION resource_latency
    (
        SELECT tenant, minute - minute % 60, day, substringIndex(labels, '\xFF', 2), error, root, entry, resource_id,
               count(), sum(weight), sum(toInt128(duration)), min(duration), max(duration),
               quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)
        GROUP BY tenant, minute - minute % 60, day, substringIndex(labels, '\xFF', 2), error, root, entry, resource_id
    ) WITH SETTINGS (index_granularity = 512)
)
ENGINE = MergeTree
PARTITION BY day
PRIMARY KEY (tenant, tick, trace_id)
ORDER BY (tenant, tick, trace_id, start)
SETTINGS index_granularity = 4096, min_compress_block_size = 8192, default_compression_codec = 'ZSTD(1)',
         index_granularity_bytes = 2097152,  -- A merge holds a granule of each of its parts.
         string_serialization_version = 'single_stream',  -- Lengths beside their texts compress better.
         min_bytes_for_wide_part = 67108864,  -- A wide part has each dictionary once, not once a granule.
         deduplicate_merge_projection_mode = 'rebuild', lightweight_mutation_projection_mode = 'rebuild';

CREATE OR REPLACE VIEW trace_summary AS
SELECT tenant, trace_id, tick, day,
       tick * 10000000000 + finalizeAggregation(`min(modulo(start, 10000000000))`) AS first_start,
       tick * 10000000000 + finalizeAggregation(`max(plus(modulo(start, 10000000000), duration))`) AS last_end
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'trace_summary');

-- Its key alone, which takes a third less time to plan.
CREATE OR REPLACE VIEW trace_ticks AS
SELECT tenant, trace_id, tick, day, _part AS part FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'trace_summary');

-- Stands in for trace_summary where that is switched off or incomplete.
CREATE OR REPLACE VIEW trace_summary_from_raw AS
SELECT tenant, trace_id, tick, day, start AS first_start, start + duration AS last_end
FROM span_rows;

CREATE OR REPLACE VIEW facets_daily AS
SELECT tenant, `minus(minute, modulo(minute, 1440))` AS bucket, day, labels, kind, status, error, root, entry, shape,
       substringIndex(labels, '\xFF', 1) AS service,
       substringIndex(substringIndex(labels, '\xFF', 2), '\xFF', -1) AS env,
       substringIndex(substringIndex(labels, '\xFF', 3), '\xFF', -1) AS name,
       substringIndex(substringIndex(labels, '\xFF', 4), '\xFF', -1) AS sent_name,
       substringIndex(substringIndex(labels, '\xFF', 5), '\xFF', -1) AS method,
       substringIndex(substringIndex(labels, '\xFF', 6), '\xFF', -1) AS http_status,
       substringIndex(substringIndex(labels, '\xFF', 7), '\xFF', -1) AS namespace,
       substringIndex(substringIndex(labels, '\xFF', 8), '\xFF', -1) AS version,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`sum(toInt128(duration))`) AS total_duration,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'facets_daily');

CREATE OR REPLACE VIEW facets_hourly AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, labels, kind, status, error, root, entry, shape,
       substringIndex(labels, '\xFF', 1) AS service,
       substringIndex(substringIndex(labels, '\xFF', 2), '\xFF', -1) AS env,
       substringIndex(substringIndex(labels, '\xFF', 3), '\xFF', -1) AS name,
       substringIndex(substringIndex(labels, '\xFF', 4), '\xFF', -1) AS sent_name,
       substringIndex(substringIndex(labels, '\xFF', 5), '\xFF', -1) AS method,
       substringIndex(substringIndex(labels, '\xFF', 6), '\xFF', -1) AS http_status,
       substringIndex(substringIndex(labels, '\xFF', 7), '\xFF', -1) AS namespace,
       substringIndex(substringIndex(labels, '\xFF', 8), '\xFF', -1) AS version,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`sum(toInt128(duration))`) AS total_duration,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'facets_hourly');

CREATE OR REPLACE VIEW facets_5min AS
SELECT tenant, `minus(minute, modulo(minute, 5))` AS bucket, day, labels, kind, status, error, root, entry, shape,
       substringIndex(labels, '\xFF', 1) AS service,
       substringIndex(substringIndex(labels, '\xFF', 2), '\xFF', -1) AS env,
       substringIndex(substringIndex(labels, '\xFF', 3), '\xFF', -1) AS name,
       substringIndex(substringIndex(labels, '\xFF', 4), '\xFF', -1) AS sent_name,
       substringIndex(substringIndex(labels, '\xFF', 5), '\xFF', -1) AS method,
       substringIndex(substringIndex(labels, '\xFF', 6), '\xFF', -1) AS http_status,
       substringIndex(substringIndex(labels, '\xFF', 7), '\xFF', -1) AS namespace,
       substringIndex(substringIndex(labels, '\xFF', 8), '\xFF', -1) AS version,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'facets_5min');

CREATE OR REPLACE VIEW latency_hourly AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, error, root, entry,
       substringIndex(`substringIndex(labels, '\xFF', 2)` AS labels, '\xFF', 1) AS service,
       substringIndex(labels, '\xFF', -1) AS env,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`sum(toInt128(duration))`) AS total_duration,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'latency_hourly');

CREATE OR REPLACE VIEW latency_5min AS
SELECT tenant, `minus(minute, modulo(minute, 5))` AS bucket, day, error, root, entry,
       substringIndex(`substringIndex(labels, '\xFF', 2)` AS labels, '\xFF', 1) AS service,
       substringIndex(labels, '\xFF', -1) AS env,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`sum(toInt128(duration))`) AS total_duration,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'latency_5min');

CREATE OR REPLACE VIEW resource_facets AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, labels, kind, status, error, root, entry, shape, resource_id,
       substringIndex(labels, '\xFF', 1) AS service,
       substringIndex(substringIndex(labels, '\xFF', 2), '\xFF', -1) AS env,
       substringIndex(substringIndex(labels, '\xFF', 3), '\xFF', -1) AS name,
       substringIndex(substringIndex(labels, '\xFF', 4), '\xFF', -1) AS sent_name,
       substringIndex(substringIndex(labels, '\xFF', 5), '\xFF', -1) AS method,
       substringIndex(substringIndex(labels, '\xFF', 6), '\xFF', -1) AS http_status,
       substringIndex(substringIndex(labels, '\xFF', 7), '\xFF', -1) AS namespace,
       substringIndex(substringIndex(labels, '\xFF', 8), '\xFF', -1) AS version,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`groupArraySorted(8)(minus(multiply(toInt128(duration), -360), modulo(tick, 360)))`) AS peaks
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'resource_facets');

CREATE OR REPLACE VIEW resource_latency AS
SELECT tenant, `minus(minute, modulo(minute, 60))` AS bucket, day, error, root, entry, resource_id,
       substringIndex(`substringIndex(labels, '\xFF', 2)` AS labels, '\xFF', 1) AS service,
       substringIndex(labels, '\xFF', -1) AS env,
       finalizeAggregation(`count()`) AS span_count, finalizeAggregation(`sum(weight)`) AS total_weight,
       finalizeAggregation(`sum(toInt128(duration))`) AS total_duration,
       finalizeAggregation(`min(duration)`) AS shortest, finalizeAggregation(`max(duration)`) AS longest,
       `quantilesDD(0.01, 0.5, 0.95, 0.99)(duration)` AS sketch
FROM mergeTreeProjection(currentDatabase(), 'span_rows', 'resource_latency');

-- The table `spans` now only holds what awaits its conversion, which reads no rollup. Their files go in the background,
-- so that a full disk can't hold up the start.
DROP VIEW IF EXISTS resources_daily;

ALTER TABLE spans
    DROP PROJECTION IF EXISTS trace_summary, DROP PROJECTION IF EXISTS resources_daily,
    DROP PROJECTION IF EXISTS facets_daily, DROP PROJECTION IF EXISTS facets_hourly, DROP PROJECTION IF EXISTS facets_5min,
    DROP PROJECTION IF EXISTS latency_hourly, DROP PROJECTION IF EXISTS latency_5min
SETTINGS alter_sync = 0, mutations_sync = 0;
