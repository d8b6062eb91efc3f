-- What a team needs to share a server.

-- 0 is never.
ALTER TABLE tokens
    ADD COLUMN IF NOT EXISTS expires Int64;

CREATE TABLE IF NOT EXISTS token_uses (tenant LowCardinality(String), hash String, used Int64)
ENGINE = ReplacingMergeTree(used)
ORDER BY (tenant, hash);

-- Records (store/records.h), by fingerprint.
CREATE TABLE IF NOT EXISTS error_owners (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);

-- Records, newest first.
CREATE TABLE IF NOT EXISTS audit_log (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);

-- Copies of pinned traces, with the columns that span_rows and trace_logs are read by. No row has a shape.
CREATE TABLE IF NOT EXISTS pinned_spans
(
    tenant          LowCardinality(String),
    day             Date,
    trace_id        UInt128,
    span_ids        UInt128,
    span_id         UInt64 ALIAS toUInt64(span_ids),
    start           Int64,
    duration        Int64,
    labels          String,
    kind            Int8,
    status          Int8,
    error           Bool,
    shape           String ALIAS '',
    resource_id     String ALIAS '',
    attributes      Map(LowCardinality(String), String),
    attribute_types LowCardinality(String),
    resource        LowCardinality(String),
    scope           LowCardinality(String),
    status_message  String,
    extras          String,
    flags           UInt32
)
ENGINE = ReplacingMergeTree
ORDER BY (tenant, trace_id, start, span_ids, labels, duration)
SETTINGS index_granularity = 1024, default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS pinned_logs
(
    tenant          LowCardinality(String),
    day             Date,
    trace_id        UInt128,
    time            Int64,
    id              UInt64,
    span_id         UInt64,
    severity        LowCardinality(String),
    body            String,
    service         LowCardinality(String),
    attributes      Map(LowCardinality(String), String),
    attribute_types LowCardinality(String),
    resource        LowCardinality(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (tenant, trace_id, time, id)
SETTINGS index_granularity = 1024, default_compression_codec = 'ZSTD(1)';
