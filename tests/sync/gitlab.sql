-- A database of GitLab's shape: the copied columns, and a few that aren't. As there, some times have no zone.
CREATE TABLE users (
    id bigint PRIMARY KEY, username text, name text, external boolean, email text, private_profile boolean, state text);
CREATE TABLE namespaces (
    id bigint PRIMARY KEY, parent_id bigint, name text, path text, visibility_level int, type text, owner_id bigint);
CREATE TABLE projects (id bigint PRIMARY KEY, namespace_id bigint, name text, path text, visibility_level int);
CREATE TABLE project_features (
    id bigint PRIMARY KEY, project_id bigint UNIQUE, repository_access_level int, issues_access_level int,
    merge_requests_access_level int, wiki_access_level int);
CREATE TABLE project_authorizations (
    user_id bigint, project_id bigint, access_level int, PRIMARY KEY (user_id, project_id, access_level))
PARTITION BY HASH (user_id);
CREATE TABLE project_authorizations_0 PARTITION OF project_authorizations FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE project_authorizations_1 PARTITION OF project_authorizations FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE work_item_types (id bigint PRIMARY KEY, name text);
CREATE TABLE issues (
    id bigint PRIMARY KEY, project_id bigint, author_id bigint, state_id smallint, confidential boolean,
    work_item_type_id bigint, created_at timestamp, closed_at timestamptz, title text);
CREATE TABLE notes (id bigint PRIMARY KEY, noteable_type text, noteable_id bigint, internal boolean, note text);
CREATE TABLE merge_requests (
    id bigint PRIMARY KEY, target_project_id bigint, author_id bigint, state_id smallint, created_at timestamp);
CREATE TABLE merge_request_metrics (
    id bigint PRIMARY KEY, merge_request_id bigint UNIQUE, merged_at timestamp, latest_closed_at timestamp);
CREATE TABLE labels (id bigint PRIMARY KEY, title text, color text);
CREATE TABLE label_links (id bigint PRIMARY KEY, label_id bigint, target_type text, target_id bigint);
CREATE TABLE environments (id bigint PRIMARY KEY, project_id bigint, name text, tier smallint);
CREATE TABLE deployments (
    id bigint PRIMARY KEY, project_id bigint, environment_id bigint, status smallint, ref text, sha text,
    created_at timestamp, finished_at timestamptz);
CREATE TABLE deployment_merge_requests (
    deployment_id bigint, merge_request_id bigint, PRIMARY KEY (deployment_id, merge_request_id));
CREATE TABLE events (
    id bigint PRIMARY KEY, project_id bigint, group_id bigint, author_id bigint, action smallint, target_type text,
    target_id bigint, fingerprint bytea, created_at timestamptz, updated_at timestamptz);
