-- What the store notes about itself. None of it is backed up.

-- Has a row from the start of a restore to its end, so that half a backup is never served as if it were whole.
CREATE TABLE IF NOT EXISTS unfinished_restores (began DateTime) ENGINE = MergeTree ORDER BY began;

-- Rollups that the engine takes for whole, but that `verify` found wrong on a day. They are not read for that day.
CREATE TABLE IF NOT EXISTS wrong_rollups (rollup String, day Date) ENGINE = MergeTree PARTITION BY day ORDER BY rollup;
