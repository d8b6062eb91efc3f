-- What a store remembers of how it is served. Every server of a cluster follows it, and a backup carries it.
-- Of the rows that share a name, the latest counts.
CREATE TABLE IF NOT EXISTS store_settings
(
    name    String,
    value   Int64,  -- A duration in nanoseconds.
    changed Int64
)
ENGINE = ReplacingMergeTree(changed)
ORDER BY name;
