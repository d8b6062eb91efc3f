-- What decides who sees activity, and what pipelines report beyond GitLab's columns.

ALTER TABLE activity_users
    ADD COLUMN IF NOT EXISTS private_profile Bool,
    ADD COLUMN IF NOT EXISTS state String;

ALTER TABLE activity_namespaces
    ADD COLUMN IF NOT EXISTS type LowCardinality(String),
    ADD COLUMN IF NOT EXISTS owner_id Int64;

ALTER TABLE activity_deployments
    ADD COLUMN IF NOT EXISTS reported_services String,
    ADD COLUMN IF NOT EXISTS reported_version String;

ALTER TABLE activity_merge_request_metrics
    ADD COLUMN IF NOT EXISTS reported_sha String;

CREATE TABLE IF NOT EXISTS activity_project_features
(
    tenant                      LowCardinality(String),
    project_id                  Int64 CODEC(Delta, ZSTD(1)),
    repository_access_level     Int16,
    issues_access_level         Int16,
    merge_requests_access_level Int16,
    wiki_access_level           Int16,
    snippets_access_level       Int16,
    environments_access_level   Int16,
    version                     Int64,
    deleted                     Bool
)
ENGINE = ReplacingMergeTree(version) ORDER BY (tenant, project_id)
SETTINGS default_compression_codec = 'ZSTD(1)';
