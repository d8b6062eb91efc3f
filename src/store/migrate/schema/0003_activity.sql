-- Engineering activity: copies of GitLab's tables. docs/activity.md explains the layout.
--
-- Of the rows that share a key, the one with the highest `version` counts, unless it is `deleted`. A version is the
-- time before which the row was not read from its source. Times are Int64 nanoseconds since the epoch.
-- NULL is stored as 0 or '', and as -1 in an enum.

CREATE TABLE IF NOT EXISTS activity_users
(
    tenant   LowCardinality(String),
    id       Int64 CODEC(Delta, ZSTD(1)),
    username String,
    name     String,
    external Bool,
    version  Int64,
    deleted  Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_namespaces
(
    tenant           LowCardinality(String),
    id               Int64 CODEC(Delta, ZSTD(1)),
    parent_id        Int64,
    name             String,
    path             String,
    visibility_level Int16,
    version          Int64,
    deleted          Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_projects
(
    tenant           LowCardinality(String),
    id               Int64 CODEC(Delta, ZSTD(1)),
    namespace_id     Int64,
    name             String,
    path             String,
    visibility_level Int16,
    version          Int64,
    deleted          Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_project_authorizations
(
    tenant       LowCardinality(String),
    user_id      Int64,
    project_id   Int64,
    access_level Int16,
    version      Int64,
    deleted      Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, user_id, project_id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_work_item_types
(
    tenant  LowCardinality(String),
    id      Int64 CODEC(Delta, ZSTD(1)),
    name    String,
    version Int64,
    deleted Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_issues
(
    tenant            LowCardinality(String),
    id                Int64 CODEC(Delta, ZSTD(1)),
    project_id        Int64,
    author_id         Int64,
    state_id          Int16,
    confidential      Bool,
    work_item_type_id Int64,
    created_at        Int64,
    closed_at         Int64,
    version           Int64,
    deleted           Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_notes
(
    tenant        LowCardinality(String),
    id            Int64 CODEC(Delta, ZSTD(1)),
    noteable_type LowCardinality(String),
    noteable_id   Int64,
    internal      Bool,
    version       Int64,
    deleted       Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_merge_requests
(
    tenant            LowCardinality(String),
    id                Int64 CODEC(Delta, ZSTD(1)),
    target_project_id Int64,
    author_id         Int64,
    state_id          Int16,
    created_at        Int64,
    version           Int64,
    deleted           Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_merge_request_metrics
(
    tenant           LowCardinality(String),
    id               Int64 CODEC(Delta, ZSTD(1)),
    merge_request_id Int64,
    merged_at        Int64,
    latest_closed_at Int64,
    version          Int64,
    deleted          Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_labels
(
    tenant  LowCardinality(String),
    id      Int64 CODEC(Delta, ZSTD(1)),
    title   String,
    color   String,
    version Int64,
    deleted Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_label_links
(
    tenant      LowCardinality(String),
    id          Int64 CODEC(Delta, ZSTD(1)),
    label_id    Int64,
    target_type LowCardinality(String),
    target_id   Int64,
    version     Int64,
    deleted     Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_environments
(
    tenant     LowCardinality(String),
    id         Int64 CODEC(Delta, ZSTD(1)),
    project_id Int64,
    name       String,
    tier       Int16,
    version    Int64,
    deleted    Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_deployments
(
    tenant         LowCardinality(String),
    id             Int64 CODEC(Delta, ZSTD(1)),
    project_id     Int64,
    environment_id Int64,
    status         Int16,
    ref            String,
    sha            String,
    created_at     Int64,
    finished_at    Int64,
    version        Int64,
    deleted        Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, id)
SETTINGS default_compression_codec = 'ZSTD(1)';

CREATE TABLE IF NOT EXISTS activity_deployment_merge_requests
(
    tenant           LowCardinality(String),
    deployment_id    Int64,
    merge_request_id Int64,
    version          Int64,
    deleted          Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, deployment_id, merge_request_id)
SETTINGS default_compression_codec = 'ZSTD(1)';

-- Sorted for reading, not by GitLab's key. When an event moves in this order, the writer deletes it at its old place.
-- A month that has come to rest is merged into one part, on which FINAL costs nothing.
CREATE TABLE IF NOT EXISTS activity_events
(
    tenant        LowCardinality(String),
    fingerprinted Bool,  -- These few may repeat each other. Kept apart, they spare the rest the check.
    month         UInt16,  -- Of created_at, counted from January 1970.
    author_id     Int64 CODEC(LZ4),
    project_id    Int64 CODEC(LZ4),
    id            Int64 CODEC(Delta, ZSTD(1)),
    group_id      Int64,
    action        Int16 CODEC(ZSTD(1)),
    target_type   LowCardinality(String) CODEC(ZSTD(1)),
    target_id     Int64 CODEC(T64, ZSTD(1)),
    fingerprint   String CODEC(ZSTD(1)),
    created_at    Int64 CODEC(GCD, T64, LZ4),
    version       Int64 CODEC(ZSTD(1)),
    deleted       Bool,

    -- What the event counts as.
    kind          Enum8('other' = 0, 'comment' = 1, 'push' = 2, 'issue_created' = 3, 'issue_closed' = 4,
                        'merge_request_created' = 5, 'merge_request_merged' = 6, 'merge_request_closed' = 7,
                        'merge_request_approved' = 8)
        MATERIALIZED multiIf(action = 6, 'comment',
                             action = 5 AND target_type IN ('', 'Project'), 'push',
                             action = 1 AND target_type IN ('Issue', 'WorkItem'), 'issue_created',
                             action = 3 AND target_type IN ('Issue', 'WorkItem'), 'issue_closed',
                             action = 1 AND target_type = 'MergeRequest', 'merge_request_created',
                             action = 7 AND target_type = 'MergeRequest', 'merge_request_merged',
                             action = 3 AND target_type = 'MergeRequest', 'merge_request_closed',
                             action = 12 AND target_type = 'MergeRequest', 'merge_request_approved',
                             'other'),

    INDEX ids id TYPE minmax GRANULARITY 4
)
ENGINE = ReplacingMergeTree(version) PARTITION BY month ORDER BY (tenant, fingerprinted, month, author_id, project_id, id)
SETTINGS index_granularity = 2048, min_compress_block_size = 8192, min_bytes_for_wide_part = 8388608,
         min_age_to_force_merge_seconds = 10, min_age_to_force_merge_on_partition_only = 1;

-- How far a tenant's data has come: src/activity/layout/state.h.
CREATE TABLE IF NOT EXISTS activity_state
(
    tenant    LowCardinality(String),
    version   Int64,
    purge_due Bool,
    document  String  -- JSON
)
ENGINE = ReplacingMergeTree(version) ORDER BY tenant;

-- The suppression list: users whose activity was erased, and is refused from then on.
CREATE TABLE IF NOT EXISTS activity_erased_users
(
    tenant  LowCardinality(String),
    user_id Int64
)
ENGINE = ReplacingMergeTree ORDER BY (tenant, user_id);
