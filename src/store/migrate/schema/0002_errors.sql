-- Error events, their rollups and the states of their groups. docs/errors.md explains the layout.
--
-- The columns that ranking and breakdowns scan are packed lightly or not at all, which halves the time of both.

CREATE TABLE IF NOT EXISTS error_events
(
    tenant          LowCardinality(String),
    day             Date,  -- Of the event; of the arrival for one that is older than the retention.
    fingerprint     UInt64,
    time            Int64 CODEC(NONE),
    id              UInt64 CODEC(NONE),  -- With the time, it tells an event from its repeats.
    alias           UInt64,  -- What another report of this same occurrence would look for; 0 when there can be none.
    source          Enum8('span_event' = 0, 'span_status' = 1, 'log' = 2, 'sentry' = 3),

    -- The filter keys, computed at ingest. An absent value is ''.
    service         LowCardinality(String),
    env             LowCardinality(String),
    version         LowCardinality(String),
    browser         LowCardinality(String),
    url             LowCardinality(String),
    type            LowCardinality(String),
    user            String CODEC(ZSTD(1)),
    user_hash       UInt64,  -- 0 without a user.

    message         String CODEC(ZSTD(1)),
    stack           String CODEC(ZSTD(1)),
    trace_id        UInt128,  -- 0 when absent.
    span_id         UInt64,
    attributes      Map(LowCardinality(String), String) CODEC(ZSTD(1)),
    attribute_types LowCardinality(String),  -- A letter for each attribute, in order.
    resource        LowCardinality(String) CODEC(ZSTD(1)),  -- JSON: {"key": [type letter, text]}

    INDEX times time TYPE minmax GRANULARITY 1024,
    INDEX sources source TYPE set(4) GRANULARITY 1024,
    INDEX aliases alias TYPE bloom_filter(0.001) GRANULARITY 4,
    INDEX traces trace_id TYPE bloom_filter(0.01) GRANULARITY 4,

    -- For ranking. A part of a day costs a scan of that day whatever its length, so a finer tier would save nothing.
    PROJECTION errors_daily
    (
        SELECT tenant, intDiv(time, 86400000000000), day, fingerprint, service, env, count(), max(time)
        GROUP BY tenant, intDiv(time, 86400000000000), day, fingerprint, service, env
    ),

    -- For a group's first sighting and its regressions.
    PROJECTION error_versions
    (
        SELECT tenant, fingerprint, intDiv(time, 86400000000000), day, version, min(time), max(time)
        GROUP BY tenant, fingerprint, intDiv(time, 86400000000000), day, version
    ) WITH SETTINGS (index_granularity = 512)
)
ENGINE = MergeTree
PARTITION BY day
ORDER BY (tenant, fingerprint, time)
SETTINGS index_granularity = 1024, min_compress_block_size = 8192,
         deduplicate_merge_projection_mode = 'rebuild', lightweight_mutation_projection_mode = 'rebuild'
COMMENT 'sharded by fingerprint';

CREATE VIEW IF NOT EXISTS errors_daily AS
SELECT tenant, `intDiv(time, 86400000000000)` * 1440 AS bucket, day, fingerprint, service, env,
       finalizeAggregation(`count()`) AS event_count, finalizeAggregation(`max(time)`) AS last_time
FROM mergeTreeProjection(currentDatabase(), 'error_events', 'errors_daily');

CREATE VIEW IF NOT EXISTS error_versions AS
SELECT tenant, `intDiv(time, 86400000000000)` * 1440 AS bucket, day, fingerprint, version,
       finalizeAggregation(`min(time)`) AS first_time, finalizeAggregation(`max(time)`) AS last_time
FROM mergeTreeProjection(currentDatabase(), 'error_events', 'error_versions');

-- What people decided about a group. Its latest row counts, and a group without one is open.
CREATE TABLE IF NOT EXISTS error_states
(
    tenant         LowCardinality(String),
    fingerprint    UInt64,
    changed        Int64,
    state          Enum8('open' = 0, 'resolved' = 1, 'ignored' = 2),
    known_versions String  -- JSON: those that the group had when it was resolved, which outlast their events.
)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, fingerprint);
