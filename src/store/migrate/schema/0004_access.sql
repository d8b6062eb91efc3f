-- Tokens, of which only a hash is kept. Revoking one adds its row again, marked, and the marked row wins.

CREATE TABLE IF NOT EXISTS tokens
(
    hash    String,  -- SHA-256 of the secret, in hex.
    tenant  String,
    scope   Enum8('ingest' = 1, 'read' = 2, 'admin' = 3),
    name    String,
    viewer  String,  -- A user id or 'anonymous'; '' when the token sees all activity.
    created Int64,
    revoked UInt8
)
ENGINE = ReplacingMergeTree(revoked)
ORDER BY hash;
