-- Alerts, as records (store/records.h).

-- By name.
CREATE TABLE IF NOT EXISTS alert_rules (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);

-- States, history and what is still to be sent, in one table, so that one insert changes them together.
-- alerts/ledger.cc has the keys.
CREATE TABLE IF NOT EXISTS alerts (tenant LowCardinality(String), key String, changed Int64, body String)
ENGINE = ReplacingMergeTree(changed)
ORDER BY (tenant, key);
