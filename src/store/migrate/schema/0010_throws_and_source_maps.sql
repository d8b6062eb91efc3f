-- What an error's trace says of it, source maps, and groups that outlast a change. docs/errors.md explains them.

ALTER TABLE error_events
    ADD COLUMN IF NOT EXISTS arrived Int64 CODEC(ZSTD(1)),  -- 0 for an event of format 5.
    ADD COLUMN IF NOT EXISTS standing Enum8('origin' = 0, 'consequence' = 1, 'echo' = 2, 'duplicate' = 3),
    ADD COLUMN IF NOT EXISTS caused_by UInt64 CODEC(ZSTD(1)),  -- A fingerprint; 0 for none.
    ADD COLUMN IF NOT EXISTS mapping String CODEC(ZSTD(1)),  -- JSON of what source maps gave; '' if none was tried.
    ADD INDEX IF NOT EXISTS arrivals arrived TYPE minmax GRANULARITY 64;

-- Both rollups gain keys. The backfill builds them again for the days that are stored.
-- Each is replaced in one step, so that a server which starts at the same time never finds it missing.
ALTER TABLE error_events
    DROP PROJECTION IF EXISTS errors_daily,
    DROP PROJECTION IF EXISTS error_versions,
    ADD PROJECTION IF NOT EXISTS errors_daily
    (
        SELECT tenant, intDiv(time, 86400000000000), day, fingerprint, service, env, standing, count(), max(time)
        GROUP BY tenant, intDiv(time, 86400000000000), day, fingerprint, service, env, standing
    ),
    ADD PROJECTION IF NOT EXISTS error_versions
    (
        SELECT tenant, fingerprint, intDiv(time, 86400000000000), day, service, version, standing, min(time), max(time),
               min(arrived), max(if(arrived = 0, time, least(time, arrived)))
        GROUP BY tenant, fingerprint, intDiv(time, 86400000000000), day, service, version, standing
    ) WITH SETTINGS (index_granularity = 512)
SETTINGS alter_sync = 2;

CREATE OR REPLACE VIEW errors_daily AS
SELECT tenant, `intDiv(time, 86400000000000)` * 1440 AS bucket, day, fingerprint, service, env, standing,
       finalizeAggregation(`count()`) AS event_count, finalizeAggregation(`max(time)`) AS last_time
FROM mergeTreeProjection(currentDatabase(), 'error_events', 'errors_daily');

CREATE OR REPLACE VIEW error_versions AS
SELECT tenant, `intDiv(time, 86400000000000)` * 1440 AS bucket, day, fingerprint, service, version, standing,
       finalizeAggregation(`min(time)`) AS first_time, finalizeAggregation(`max(time)`) AS last_time,
       finalizeAggregation(`min(arrived)`) AS first_arrival,
       finalizeAggregation(`max(if(equals(arrived, 0), time, least(time, arrived)))`) AS sure_time
FROM mergeTreeProjection(currentDatabase(), 'error_events', 'error_versions');

-- For a fingerprint that today's rules give to events of format 5: the group that it carries on, or 0 if that group
-- held several faults. The row of the fingerprint 0 says that the tenant's rows are complete.
CREATE TABLE IF NOT EXISTS error_heirs (tenant LowCardinality(String), fingerprint UInt64, former UInt64)
ENGINE = ReplacingMergeTree
ORDER BY (tenant, fingerprint);

-- Tables of this shape hold records (store/records.h). Here: {into}, by the fingerprint of a merged group.
CREATE TABLE IF NOT EXISTS error_merges (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);

-- What each uploaded map is for, and the hash of its file.
CREATE TABLE IF NOT EXISTS source_maps (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);

-- Source maps, and the chunks of archives on their way in.
CREATE TABLE IF NOT EXISTS uploaded_files
(
    tenant  LowCardinality(String),
    hash    String,  -- SHA-1, in hex.
    piece   UInt16,  -- Of up to 1 MiB.
    size    UInt64,  -- Of the whole file.
    stored  Int64,
    content String
)
ENGINE = ReplacingMergeTree(stored)
ORDER BY (tenant, hash, piece)
SETTINGS index_granularity = 16, index_granularity_bytes = 2097152, default_compression_codec = 'ZSTD(1)';

ALTER TABLE tokens
    MODIFY COLUMN scope Enum8('ingest' = 1, 'read' = 2, 'admin' = 3, 'browser' = 6, 'ci' = 7, 'member' = 8);
