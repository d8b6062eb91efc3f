// The definitions of docs/activity.md in plain SQL, for PostgreSQL to run on the source tables.
// A viewer is a user's id, "anonymous", or undefined for the operator.

const SUM = [
  "pushes",
  "issues_created",
  "issues_closed",
  "merge_requests_created",
  "merge_requests_merged",
  "merge_requests_closed",
  "merge_requests_approved",
].join(" + ");

/** Such a query also counts the rows that have no project. */
const coversEverything = ({ viewer, group, project }) => viewer === undefined && !group && !project;

/** Defines `scope` and `reported` (projects), `seen_issues` and `seen_events`. */
function visibility({ viewer, group, project }) {
  const operator = viewer === undefined;
  return `WITH RECURSIVE
    me AS (SELECT * FROM users WHERE id = ${Number(viewer) || 0} AND state = 'active'),
    open_level AS (SELECT CASE WHEN EXISTS (SELECT FROM me WHERE NOT external) THEN 10 ELSE 20 END),
    rights AS (SELECT project_id, access_level FROM project_authorizations WHERE user_id IN (SELECT id FROM me)),
    planned AS (SELECT project_id FROM rights WHERE access_level >= 15),
    tree AS (SELECT id FROM namespaces WHERE ${group ? `id = ${group}` : !project}
             UNION SELECT n.id FROM namespaces n JOIN tree ON n.parent_id = tree.id),
    scope AS (SELECT id FROM projects
              WHERE ${project ? `id = ${project}` : group ? "namespace_id IN (TABLE tree)" : true}
                AND (${operator} OR visibility_level >= (TABLE open_level) OR id IN (SELECT project_id FROM rights))),
    reported AS (SELECT id FROM scope WHERE ${operator} OR id IN (SELECT project_id FROM rights WHERE access_level >= 20)),
    settings AS (
      SELECT p.id, visibility_level >= (TABLE open_level) AS is_open,
             coalesce((SELECT max(access_level) FROM rights WHERE project_id = p.id), 0) AS access,
             coalesce(repository_access_level, 20) AS code, coalesce(issues_access_level, 20) AS issues,
             coalesce(merge_requests_access_level, 20) AS requests, coalesce(wiki_access_level, 20) AS wiki
      FROM projects p LEFT JOIN project_features ON project_id = p.id WHERE NOT ${operator} AND p.id IN (TABLE scope)),
    no_code AS (SELECT id FROM settings WHERE code = 0 OR code = 10 AND access < 10 OR NOT is_open AND access < 20),
    no_requests AS (TABLE no_code UNION SELECT id FROM settings WHERE requests = 0 OR requests = 10 AND access < 20),
    no_issues AS (SELECT id FROM settings WHERE issues = 0 OR issues = 10 AND access < 10),
    no_wiki AS (SELECT id FROM settings WHERE wiki = 0 OR wiki = 10 AND access < 10),
    closed (project, subject) AS (
      SELECT id, 'Commit' FROM no_code UNION SELECT id, 'MergeRequest' FROM no_requests UNION SELECT id, 'WikiPage::Meta' FROM no_wiki
      UNION SELECT id, unnest('{Issue,WorkItem,DesignManagement::Design}'::text[]) FROM no_issues),
    profiles AS (SELECT id FROM users WHERE ${operator} OR id IN (SELECT id FROM me) OR NOT private_profile AND state = 'active'),
    seen_issues AS (SELECT * FROM issues WHERE coalesce(project_id, 0) NOT IN (TABLE no_issues) AND (
                      ${operator} OR NOT confidential OR author_id IN (SELECT id FROM me) OR project_id IN (TABLE planned))),
    seen_events AS (
      SELECT e.*, replace(target_type, 'WorkItem', 'Issue') AS kind FROM events e JOIN users ON users.id = author_id
      WHERE (${coversEverything({ viewer, group, project })} OR project_id IN (TABLE scope) OR project_id IS NULL AND group_id IN (
               SELECT id FROM namespaces JOIN tree USING (id) WHERE ${operator} OR visibility_level >= (TABLE open_level)))
        AND NOT EXISTS (SELECT FROM closed WHERE project = project_id AND subject = CASE
               WHEN action = 5 THEN 'Commit'
               WHEN target_type LIKE '%Note' THEN (SELECT noteable_type FROM notes WHERE id = target_id)
               ELSE target_type END)
        AND (${operator} OR CASE
               WHEN target_type IN ('Issue', 'WorkItem') THEN target_id IN (SELECT id FROM seen_issues)
               WHEN target_type LIKE '%Note' THEN EXISTS (
                 SELECT FROM notes n WHERE n.id = target_id
                   AND (noteable_type <> 'Issue' OR noteable_id IN (SELECT id FROM seen_issues))
                   AND (NOT internal OR author_id IN (SELECT id FROM me) OR project_id IN (TABLE planned)))
               ELSE true END))`;
}

const within = (column, { from, to }) => `${column} >= '${from}' AND ${column} < '${to}'`;
const apiTime = (column) => `to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.US"000Z"')`;

const counted = (condition) => `(
  SELECT DISTINCT ON (kind, target_id, action, fingerprint, CASE WHEN fingerprint IS NULL THEN id END) *
  FROM seen_events WHERE ${condition}
  ORDER BY kind, target_id, action, fingerprint, CASE WHEN fingerprint IS NULL THEN id END, created_at, id) AS counted`;

const PUSH = "action = 5 AND (kind IS NULL OR kind = 'Project')";

export const contributions = (query) => `${visibility(query)}
  SELECT *, ${SUM} AS total FROM (
    SELECT author_id AS user_id, (SELECT username FROM users WHERE id = author_id),
           count(*) FILTER (WHERE ${PUSH}) AS pushes,
           count(*) FILTER (WHERE kind = 'Issue' AND action = 1) AS issues_created,
           count(*) FILTER (WHERE kind = 'Issue' AND action = 3) AS issues_closed,
           count(*) FILTER (WHERE kind = 'MergeRequest' AND action = 1) AS merge_requests_created,
           count(*) FILTER (WHERE kind = 'MergeRequest' AND action = 7) AS merge_requests_merged,
           count(*) FILTER (WHERE kind = 'MergeRequest' AND action = 3) AS merge_requests_closed,
           count(*) FILTER (WHERE kind = 'MergeRequest' AND action = 12) AS merge_requests_approved
    FROM ${counted(within("created_at", query))} GROUP BY author_id) AS counts
  WHERE ${SUM} > 0 ORDER BY total DESC, user_id`;

export function calendar({ viewer, user, tz, to }) {
  const lastDay = `((timestamptz '${to}' - interval '1 microsecond') AT TIME ZONE '${tz}')::date`;
  const day = `(created_at AT TIME ZONE '${tz}')::date`;
  return `${visibility({ viewer })}
    SELECT ${lastDay} - back AS date, count(id) FROM generate_series(0, 364) AS back
    LEFT JOIN ${counted(`author_id = ${user} AND author_id IN (TABLE profiles) AND created_at < '${to}' AND ${day} > ${lastDay} - 365`)}
      ON ${day} = ${lastDay} - back AND (${PUSH} OR action = 6 OR kind = 'Issue' AND action IN (1, 3)
                                         OR kind = 'MergeRequest' AND action IN (1, 3, 7, 12)
                                         OR kind = 'DesignManagement::Design' AND action IN (1, 2, 10))
    GROUP BY 1 ORDER BY 1`;
}

export const feed = ({ viewer, user }) => `${visibility({ viewer })}
  SELECT id, ${apiTime("created_at")} AS time, author_id, project_id, action, target_type, target_id
  FROM ${counted(`author_id IN (${user}) AND author_id IN (TABLE profiles)`)} ORDER BY created_at DESC, id DESC`;

const successes = ({ tier = "production" }) => `successes AS (
  SELECT d.*, e.name AS environment FROM deployments d JOIN environments e ON e.id = environment_id
  WHERE status = 2 AND d.project_id IN (TABLE reported) AND tier = ${["production", "staging"].indexOf(tier)})`;

export const deployments = (query) => `${visibility(query)}, ${successes(query)}
  SELECT id, ${apiTime("finished_at")} AS time, environment, ref, sha,
         ARRAY(SELECT merge_request_id FROM deployment_merge_requests WHERE deployment_id = id ORDER BY 1) AS merge_request_ids
  FROM successes WHERE ${within("finished_at", query)} ORDER BY finished_at DESC, id DESC`;

export function dora(query) {
  const { from, to, interval } = query;
  const periods =
    interval === "all"
      ? `SELECT timestamptz '${from}' AS start, timestamptz '${from}' AS low, timestamptz '${to}' AS high`
      : `SELECT start, greatest(start, '${from}') AS low, least(start + '1 ${interval}', '${to}') AS high
         FROM generate_series(date_trunc('${interval}', timestamptz '${from}'),
                              timestamptz '${to}' - interval '1 microsecond', '1 ${interval}') AS start`;
  const inPeriod = (column) => `${column} >= low AND ${column} < high`;
  const median = (span) => `percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM ${span}))`;
  return `${visibility(query)}, ${successes(query)},
    incidents AS (SELECT i.* FROM issues i JOIN work_item_types t ON t.id = work_item_type_id
                  WHERE t.name = 'Incident' AND (${coversEverything(query)} OR project_id IN (TABLE reported) AND project_id NOT IN (TABLE no_issues))),
    changes AS (SELECT merged_at, min(finished_at) AS deployed_at
                FROM merge_request_metrics JOIN deployment_merge_requests USING (merge_request_id)
                JOIN successes ON successes.id = deployment_id WHERE merged_at IS NOT NULL GROUP BY merge_request_id, merged_at)
    SELECT start::date AS date, deployments,
           deployments / ceil(extract(epoch FROM high - low) / 86400) AS deployment_frequency,
           (SELECT ${median("greatest(deployed_at - merged_at, '0')")} FROM changes WHERE ${inPeriod("deployed_at")}) AS lead_time_s,
           (SELECT ${median("closed_at - created_at")} FROM incidents WHERE ${inPeriod("closed_at")}) AS time_to_restore_s,
           (SELECT count(*) FROM incidents WHERE ${inPeriod("created_at")}) / nullif(deployments, 0)::float AS change_failure_rate
    FROM (${periods}) AS periods,
         LATERAL (SELECT count(*) AS deployments FROM successes WHERE ${inPeriod("finished_at")}) AS counts
    ORDER BY start`;
}

/** The series of an Insights chart by month, over 12 months. */
export function issuables(query, { type, state, field, filter, collection }) {
  const items =
    type === "Issue"
      ? "SELECT * FROM seen_issues"
      : `SELECT r.*, target_project_id AS project_id, merged_at, latest_closed_at AS closed_at
         FROM merge_requests r LEFT JOIN merge_request_metrics ON merge_request_id = r.id
         WHERE target_project_id NOT IN (TABLE no_requests)`;
  return `${visibility(query)},
    items AS (
      SELECT ${field} AS time,
             ARRAY(SELECT title FROM label_links JOIN labels ON labels.id = label_id
                   WHERE target_type = '${type}' AND target_id = item.id) AS titles
      FROM (${items}) AS item
      WHERE (${coversEverything(query)} OR project_id IN (TABLE scope))
        AND ${state ? `state_id = ${state}` : true} AND ${field} < '${query.to}'),
    series AS (SELECT * FROM unnest('{${[...collection, "undefined"]}}'::text[]) WITH ORDINALITY AS series (label, place))
    SELECT label, ARRAY(
      SELECT (SELECT count(*) FROM items
              WHERE date_trunc('month', time) = date_trunc('month', timestamptz '${query.to}') - back * interval '1 month'
                AND titles @> '{${filter}}'
                AND series.place = (SELECT min(s.place) FROM series s WHERE s.label = ANY (titles || '{undefined}')))
      FROM generate_series(11, 0, -1) AS back) AS values
    FROM series ORDER BY place`;
}
