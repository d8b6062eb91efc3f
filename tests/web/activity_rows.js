// A small company's activity, as rows of GitLab's tables.

import { minutesAgo } from "./fixtures.js";

/** The window that holds the events and the weekly deployments. 3 March 2025 is a Monday. */
export const MARCH = "from=2025-03-03&to=2025-03-17";
export const FORMULA = '=HYPERLINK("x","<b>y</b>")';

const [ADA, BEN, EVE] = [1, 2, 3];
const [CHECKOUT, PAYMENT, HANDBOOK] = [1, 2, 3];
const [PRIVATE, PUBLIC] = [0, 20];
const [OPENED, CLOSED] = [1, 2];
const [ISSUE, INCIDENT] = [1, 2];
const [BUG, FEATURE] = [1, 2];
const PUSH = { action: 5 };
const MERGE = { action: 7, target_type: "MergeRequest", target_id: 1 };

const march = (day, clock = "12:00") => `2025-03-${String(day).padStart(2, "0")}T${clock}:00Z`;
const recently = (minutes) => new Date(minutesAgo(minutes)).toISOString();
const numbered = (rows) => rows.map((row, index) => ({ id: index + 1, ...row }));
const events = (count, author_id, project_id, created_at, what) =>
  Array(count).fill({ author_id, project_id, created_at, updated_at: created_at, ...what });

/** Each project's production environment has the project's id. */
const deployment = (project_id, finished_at, environment_id = project_id) => ({
  project_id,
  environment_id,
  finished_at,
  status: 2,
  ref: "main",
  sha: "c0ffee00c0ffee00",
});
const issue = (created_at, fields) => ({
  project_id: CHECKOUT,
  state_id: OPENED,
  confidential: false,
  work_item_type_id: ISSUE,
  created_at,
  ...fields,
});

const TABLES = {
  users: numbered(["ada", "ben", FORMULA].map((username) => ({ username, name: "", external: false }))),
  namespaces: numbered([
    { name: "Acme", path: "acme", visibility_level: PUBLIC },
    { name: "Shop", path: "shop", parent_id: 1, visibility_level: PUBLIC },
  ]),
  projects: numbered([
    { name: "checkout", path: "checkout", namespace_id: 2, visibility_level: PUBLIC },
    { name: "payment", path: "payment", namespace_id: 2, visibility_level: PRIVATE },
    { name: "handbook", path: "handbook", namespace_id: 1, visibility_level: PUBLIC },
  ]),
  events: numbered([
    ...events(150, ADA, CHECKOUT, march(4), PUSH),
    // In Tokyo this is the 6th.
    ...events(1, ADA, CHECKOUT, march(5, "23:30"), MERGE),
    ...events(2, BEN, PAYMENT, march(6), MERGE),
    ...events(3, EVE, HANDBOOK, march(7), PUSH),
  ]),
  environments: numbered([
    { project_id: CHECKOUT, name: "production", tier: 0 },
    { project_id: PAYMENT, name: "production", tier: 0 },
    { project_id: CHECKOUT, name: "canary", tier: 1 },
  ]),
  deployments: numbered([
    ...[3, 4, 5, 6, 10, 11, 12].map((day) => deployment(CHECKOUT, march(day))),
    deployment(CHECKOUT, march(13), 3),
    deployment(CHECKOUT, recently(20)),
    deployment(PAYMENT, recently(10)),
    deployment(CHECKOUT, recently(5), 3),
  ]),
  // Lead times of 1 and 2 hours in the first week, and 9 in the second.
  merge_request_metrics: numbered(
    [march(3, "11:00"), march(4, "10:00"), march(10, "03:00")].map((merged_at, index) => ({
      merge_request_id: index + 1,
      merged_at,
    })),
  ),
  deployment_merge_requests: [1, 2, 5].map((deployment_id, index) => ({ deployment_id, merge_request_id: index + 1 })),
  work_item_types: numbered([{ name: "Issue" }, { name: "Incident" }]),
  issues: numbered([
    ...Array(4).fill(issue(recently(60))),
    issue(march(4), { work_item_type_id: INCIDENT, state_id: CLOSED, closed_at: march(4, "12:45") }),
  ]),
  labels: numbered([{ title: "bug" }, { title: "feature" }]),
  label_links: numbered(
    [BUG, BUG, FEATURE].map((label_id, index) => ({ label_id, target_type: "Issue", target_id: index + 1 })),
  ),
};

export async function storeActivity({ api }) {
  for (const [table, rows] of Object.entries(TABLES)) {
    await api.expect("POST", `activity/rows/${table}`, {
      headers: { "Content-Type": "application/x-ndjson" },
      body: rows.map((row) => JSON.stringify(row)).join("\n"),
    });
  }
}
