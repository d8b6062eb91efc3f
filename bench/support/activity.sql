-- Three years of a company's events, up to :end: 5,000 users, a few of them very busy, on 2,000 projects in 200 groups.
-- Group 1 holds them all, and group 2 has 30% of them. Each user works mostly on four neighbouring projects.
SELECT setseed(0.5);

INSERT INTO users SELECT id, 'user' || id, 'User ' || id, false FROM generate_series(1, 5000) AS id;
INSERT INTO namespaces
SELECT id, CASE WHEN id BETWEEN 3 AND 60 THEN 2 WHEN id > 1 THEN 1 END, 'Group ' || id, 'group' || id, 10 FROM generate_series(1, 200) AS id;
INSERT INTO projects
SELECT id, 1 + (id - 1) / 4 * 7 % 200, 'Project ' || id, 'project' || id, 10 FROM generate_series(1, 2000) AS id;

ALTER TABLE events DROP CONSTRAINT events_pkey;
INSERT INTO events
SELECT id,
       1 + (author * 7919 + floor(random() * CASE WHEN random() < 0.9 THEN 4 ELSE 2000 END)::int) % 2000,
       NULL,
       author,
       ('{5,5,5,5,5,5,5,5,6,6,6,6,6,1,3,1,7,12,3,2}'::smallint[])[kind],
       CASE WHEN kind <= 8 THEN NULL WHEN kind <= 13 THEN 'Note' WHEN kind <= 15 THEN 'Issue'
            WHEN kind <= 19 THEN 'MergeRequest' ELSE 'Milestone' END,
       CASE WHEN kind <= 8 THEN NULL WHEN kind <= 13 THEN id / 4 ELSE 20000 + id / 20 - floor(random() * 20000) END,
       NULL,
       time,
       time
FROM (SELECT generate_series(1, :events) AS id) AS ids,
     LATERAL (SELECT 1 + floor(5000 * random() ^ 2)::int AS author,
                     1 + floor(20 * random())::int AS kind,
                     :'end'::timestamptz - (1 - (id - random()) / :events) * interval '26280 hours' AS time
              OFFSET 0) AS drawn;

ALTER TABLE events ADD PRIMARY KEY (id);
CREATE INDEX ON events (project_id, created_at);
CREATE INDEX ON events (author_id, created_at);
CREATE INDEX ON events (target_type, target_id);
CREATE INDEX ON events (group_id) WHERE group_id IS NOT NULL;
VACUUM ANALYZE;
CHECKPOINT;
