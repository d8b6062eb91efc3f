-- The servers of a cluster queue here for work that only one may do at a time: src/store/lease.h.
-- Of the rows that share a name and a holder, the last counts. Only the first node's table is used.
CREATE TABLE IF NOT EXISTS leases
(
    name    String,
    holder  String,  -- A process.
    ticket  UInt64,  -- The lowest that has not expired holds the lease.
    expires DateTime64(3)
)
ENGINE = ReplacingMergeTree
ORDER BY (name, holder)
TTL toDateTime(expires) + INTERVAL 1 HOUR;
