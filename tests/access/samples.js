// Data of every kind for a tenant, and a request that each route accepts.

import { putRule } from "../alerts/receivers.js";
import { toLogs } from "../errors/fixtures.js";
import { nanos, toRequest } from "../support/otlp.js";
import { field, toProtobuf } from "../support/protobuf.js";
import { until } from "../support/server.js";

const START = Date.now() - 600_000;
const WINDOW = { from: new Date(START - 3_600_000).toISOString(), to: new Date(START + 3_600_000).toISOString() };

const TEMPO_WINDOW = { start: WINDOW.from, end: WINDOW.to };

const SOURCE_MAP = { sources: ["a.ts"], mappings: "AAAA" };
const RELEASE = { json: { version: "1" } };

const jsonLines = (...rows) => ({
  body: rows.map((row) => JSON.stringify(row)).join("\n"),
  headers: { "Content-Type": "application/x-ndjson" },
});

function activityOf(mark, start) {
  const time = new Date(start).toISOString();
  const named = { id: 1, name: mark, path: mark, visibility_level: "public" };
  const inProject = { id: 1, project_id: 1, author_id: 1, created_at: time };
  return {
    users: { id: 1, username: mark, name: mark, external: false },
    namespaces: named,
    projects: { ...named, namespace_id: 1 },
    issues: { ...inProject, state_id: "opened", confidential: false, work_item_type_id: 1 },
    environments: { ...inProject, name: mark, tier: "production" },
    deployments: { ...inProject, environment_id: 1, status: "success", ref: mark, finished_at: time },
    events: { ...inProject, action: "pushed" },
  };
}

async function reportSync(api, mark) {
  const { version, checkpoint_version: replaces } = await api.get("activity/sync");
  return { query: { version, replaces }, json: { checkpoint: { mark }, pending: {} } };
}

/** Every tenant gets the same ids, so that a lookup which forgets the tenant finds more. Its texts hold `mark`. */
export async function storeSamples(api, mark, start = START) {
  const common = { start, service: "shop", attributes: { "user.id": "u1", "team/name": mark, [mark]: mark } };
  const thrown = { "exception.type": mark, "exception.message": mark, "error.fingerprint": "0000000000000001" };
  await api.send([
    { ...common, id: 1, name: `${mark} order`, events: [{ name: "exception", attributes: thrown }] },
    { ...common, id: 2, parent: 1, name: `${mark} query`, service: "team/db" },
    { ...common, id: 9, parent: 2, service: "team/db", kind: "client", attributes: { "db.system": mark } },
  ]);
  await api.post("/v1/logs", toLogs([{ trace: 1, time: start, severity: 9, body: mark }]));
  for (const [table, row] of Object.entries(activityOf(mark, start))) {
    await api.expect("POST", `activity/rows/${table}`, jsonLines(row));
  }
  await api.expect("POST", "activity/sync", await reportSync(api, mark));
  await api.post(
    "/v1/logs",
    toLogs([{ time: start, body: mark, attributes: { "error.fingerprint": "0000000000000002" } }]),
  );
  await api.post("sourcemaps", SOURCE_MAP, { file: `${mark}.js` });
  await api.post("tokens", { scope: "read", name: mark });
  await api.expect("PUT", "traces/1/pin");
  await api.expect("PATCH", "errors/1", { json: { assignee: mark } });
  await putRule(api, "1", { on: "spans", filters: [`service=${mark}`], below: 1 });
  await until(async () =>
    (await api.get("alerts")).alerts.some(({ rule, state }) => rule === "1" && state === "firing"),
  );
}

/** Stands for `{name}` in a path. Any other name stands for 1. */
const SEGMENTS = { service: "shop", table: "users" };

const INSIGHTS = `
issues:
  title: Issues
  charts:
    - { title: Opened, type: bar, query: { issuable_type: issue, group_by: day } }`;

const errorLog = { timeUnixNano: String(nanos(START)), severityNumber: 17, body: { stringValue: "failed" } };
const SEVERITY_ERROR = [0x10, 17];

/**
 * What a route needs beyond its path, as options of `api.request`, or `message` for gRPC. A route that isn't here is
 * called bare. A function is given the API of the tenant's admin.
 */
const REQUESTS = {
  "POST /v1/traces": { json: toRequest([{ id: 3, parent: 1 }]) },
  "GRPC /opentelemetry.proto.collector.trace.v1.TraceService/Export": { message: toProtobuf([{ id: 4 }]) },
  "POST /api/v1/import": { json: toRequest([{ id: 5 }]) },
  "POST /api/v2/spans": { json: [{ traceId: "1", id: "6", timestamp: 1000 * START }] },
  "POST /v1/logs": { json: { resourceLogs: [{ scopeLogs: [{ logRecords: [errorLog] }] }] } },
  "GRPC /opentelemetry.proto.collector.logs.v1.LogsService/Export": {
    message: field(1, field(2, field(2, SEVERITY_ERROR, field(5, field(1, "failed"))))),
  },
  "POST /api/{project}/envelope": jsonLines({}, { type: "event" }, { message: "failed" }),
  "POST /api/{project}/store": { json: { message: "failed" } },

  "GET /api/v1/timeseries": { query: { ...WINDOW, group_by: "service" } },
  "GET /api/v1/breakdown": { query: { ...WINDOW, by: ["name", "attr.user.id"] } },
  "GET /api/v1/compare": { query: { ...WINDOW, focus: "service=shop" } },
  "GET /api/v1/suggest": { query: { ...WINDOW, limit: 100 } },
  "GET /api/v1/traces/{id}/find": { query: { q: "u1" } },
  "GET /api/v1/traceql/metrics": { query: { ...WINDOW, traceql: "{} >> {} | rate() by (name)" } },
  "GET /api/v1/traceql/check": { query: { traceql: "{}" } },
  "GET /tempo/api/search": { query: { q: "{} &> {} | select(event.exception.type)" } },
  "GET /tempo/api/search/tag/{tag}/values": { segments: { tag: "name" } },
  "GET /tempo/api/v2/search/tag/{tag}/values": { segments: { tag: "event.exception.type" } },
  "GET /tempo/api/v2/search/tag/{prefix}/{tag}/values": { segments: { prefix: "span.team", tag: "name" } },
  "GET /tempo/api/metrics/query_range": { query: { ...TEMPO_WINDOW, q: "{} | compare({ status = error })" } },
  "GET /tempo/api/metrics/query": { query: { ...TEMPO_WINDOW, q: "{} | count_over_time() by (name)" } },
  "GET /jaeger/api/services/{prefix}/{service}/operations": { segments: { prefix: "team", service: "db" } },
  "GET /jaeger/api/operations": { query: { service: "shop" } },
  "GET /jaeger/api/v3/operations": { query: { service: "shop" } },

  "GET /api/v1/usage": { query: WINDOW },
  "GET /api/v1/errors": { query: WINDOW },
  "GET /api/v1/errors/suggest": { query: { key: "type" } },
  "GET /api/v1/errors/{fingerprint}": { query: WINDOW },
  "PATCH /api/v1/errors/{fingerprint}": { json: { state: "ignored" } },
  "POST /api/v1/errors/{fingerprint}/merge": { json: { into: "2" } },
  "POST /api/v1/sourcemaps": { query: { file: "a.js" }, json: SOURCE_MAP },
  "DELETE /api/v1/sourcemaps/{id}": async (api) => ({ segments: (await api.get("sourcemaps")).sourcemaps[0] }),
  "POST /api/0/organizations/{org}/chunk-upload": {
    body: "--a\r\n\r\nb\r\n--a--",
    headers: { "Content-Type": "multipart/form-data; boundary=a" },
  },
  "POST /api/0/organizations/{org}/artifactbundle/assemble": { json: { checksum: "1", chunks: ["1"] } },
  "POST /api/0/organizations/{org}/releases": RELEASE,
  "POST /api/0/projects/{org}/{project}/releases": RELEASE,

  "GET /api/v1/activity/contributions": { query: { ...WINDOW, group: 1 } },
  "GET /api/v1/activity/calendar": { query: { ...WINDOW, user: 1 } },
  "GET /api/v1/activity/feed": { query: { user: 1 } },
  "GET /api/v1/activity/dora": { query: { ...WINDOW, project: 1 } },
  "POST /api/v1/activity/insights": { query: { ...WINDOW, project: 1 }, body: INSIGHTS },
  "POST /api/v1/activity/deployments": { json: { project: "shop/cart", environment: "production", sha: "abc" } },
  "GET /api/v1/activity/deployments/last": { query: { project: 1, environment: "theirs" } },
  "POST /api/v1/activity/incidents": { json: { project: "shop/cart", id: 1 } },
  "POST /api/v1/activity/webhooks/gitlab": { json: { object_kind: "pipeline" } },
  "POST /api/v1/activity/webhooks/github": {
    json: { repository: { full_name: "shop/cart" }, sender: { id: 1 }, ref: "main", after: "abc" },
    headers: { "X-GitHub-Event": "push" },
  },
  "POST /api/v1/activity/rows/{table}": jsonLines({ id: 1, operation: "delete" }),
  "POST /api/v1/activity/sync": (api) => reportSync(api, "later"),
  "POST /api/v1/activity/sync/sweep/{table}": async (api) => ({
    segments: { table: "events" },
    query: { version: (await api.get("activity/sync")).version },
  }),

  "POST /api/v1/alerts/preview": { json: { on: "spans", filters: ["service=shop"], above: 0, window: "5m" } },
  "PUT /api/v1/alerts/rules": { body: "rules: { new: { on: regression } }" },
  "PUT /api/v1/alerts/rules/{name}": { json: { on: "regression" } },
  "POST /api/v1/alerts/rules/{name}/mute": { json: { for: "1h" } },

  "POST /api/v1/tokens": { json: { scope: "admin" } },
  "DELETE /api/v1/tokens/{id}": async (api) => ({ segments: (await api.get("tokens")).tokens.at(-1) }),
  "POST /api/v1/erase": { json: { all: true } },
};

export const nameOf = ({ method, path }) => `${method} ${path}`;

/** The route's path with its segments filled in, and the options to call it with. */
export async function sampleOf(route, api) {
  const sample = REQUESTS[nameOf(route)] ?? {};
  const { segments, ...options } = typeof sample === "function" ? await sample(api) : sample;
  const path = route.path.replace(/{(\w+)}/g, (_, name) => segments?.[name] ?? SEGMENTS[name] ?? 1);
  return { path, ...options };
}
