// Checks that a server gives what PostgreSQL computes from the source tables.

import assert from "node:assert/strict";
import * as model from "./plain_model.js";

const WINDOW = { from: "2024-02-10T07:30:00Z", to: "2025-04-20T12:00:00Z" };

const INSIGHTS = `
.monthly: &monthly { group_by: month, collection_labels: [S1, S2] }
report:
  charts:
    - { type: bar, query: { <<: *monthly, issuable_type: issue } }
    - { type: bar, query: { <<: *monthly, issuable_type: issue, issuable_state: closed, filter_labels: [bug] } }
    - { type: bar, query: { <<: *monthly, issuable_type: merge_request, issuable_state: merged } }
    - { type: bar, query: { <<: *monthly, issuable_type: merge_request, issuable_state: all, period_field: closed_at } }
`;
const CHARTS = [
  { type: "Issue", state: 1, field: "created_at" },
  { type: "Issue", state: 2, field: "closed_at", filter: ["bug"] },
  { type: "MergeRequest", state: 3, field: "merged_at" },
  { type: "MergeRequest", field: "closed_at" },
].map((chart) => ({ filter: [], collection: ["S1", "S2"], ...chart }));

/** Where the reply of each route has its items. */
const LISTS = { contributions: "users", calendar: "days", feed: "events", dora: "points", deployments: "deployments" };

const QUERIES = [
  ["contributions", { ...WINDOW, group: 1 }],
  ["contributions", { ...WINDOW, group: 2 }],
  ["contributions", { from: "2024-07-03T00:00:00Z", to: "2024-07-29T00:00:00Z" }],
  ["calendar", { user: 2, tz: "America/Santiago", to: WINDOW.to }],
  ["feed", { user: [1, 3, 10], limit: 300 }],
  ["dora", { ...WINDOW, group: 1, interval: "month" }],
  ["dora", { ...WINDOW, project: 2, interval: "week", tier: "staging" }],
  ["dora", { ...WINDOW, group: 1, interval: "all" }],
  ["deployments", { ...WINDOW, group: 1, limit: 30 }],
];

/** The fields of `like`, with fractions to twelve digits. */
const comparable = (item, like = item) =>
  Object.fromEntries(
    Object.keys(like).map((key) => [
      key,
      typeof item[key] === "number" ? Number(item[key].toPrecision(12)) : item[key],
    ]),
  );

async function allPages(api, route, query) {
  const page = await api.get(`activity/${route}`, query);
  const rest = page.next_cursor ? await allPages(api, route, { ...query, cursor: page.next_cursor }) : [];
  return [...page[LISTS[route]], ...rest];
}

/** Gives how many items the answer has. */
export async function assertSameList(api, session, route, query) {
  const expected = await session.rows(model[route](query));
  const actual = await allPages(api, route, query);
  const what = `${route} ${JSON.stringify(query)}`;
  assert.deepEqual(
    { what, items: actual.map((item) => comparable(item, expected[0])) },
    { what, items: expected.map((item) => comparable(item)) },
  );
  return actual.length;
}

export async function assertSameInsights(api, session, query) {
  const { reports } = await api.expect("POST", "activity/insights", { query, body: INSIGHTS });
  for (const [i, chart] of CHARTS.entries()) {
    const series = await session.rows(model.issuables(query, chart));
    assert.deepEqual({ query, chart, series: reports[0].charts[i].series }, { query, chart, series });
  }
}

export async function assertSameMetrics(api, session, viewers) {
  for (const viewer of viewers) {
    const as = viewer === undefined ? {} : { viewer };
    for (const [route, query] of QUERIES) {
      const items = await assertSameList(api, session, route, { ...query, ...as });
      if (viewer === undefined) assert.ok(items > 0, `${route} ${JSON.stringify(query)} is an empty case`);
    }
    await assertSameInsights(api, session, { group: 1, to: WINDOW.to, ...as });
  }
}

export async function assertSameCounts(api, session) {
  const { tables } = await api.get("activity/status");
  assert.equal(tables.length, 16);
  const sources = {
    events: "events WHERE author_id IN (SELECT id FROM users)",
    project_authorizations: "(SELECT DISTINCT user_id, project_id FROM project_authorizations) AS rights",
  };
  for (const { name, rows, pending } of tables) {
    const count = Number(await session.run(`SELECT count(*) FROM ${sources[name] ?? name}`));
    assert.deepEqual({ name, rows, pending }, { name, rows: count, pending: 0 });
  }
}
