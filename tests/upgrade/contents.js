// Every kind of data that a store can hold, and the questions that read it back.

import { keyValues, nanos, spanId, toRequest, traceId } from "../support/otlp.js";

export const ADMIN_TOKEN = "admin-of-the-recorded-store";
export const TENANTS = ["acme", "globex"];

const [HOUR, DAY] = [3_600_000, 86_400_000];
const STACK = "CardError: declined\n    at charge (/app/src/gateway.js:12:9)";
const FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";
const iso = (time) => new Date(time).toISOString();
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

/** The tenants share their ids, and differ in their texts. The last trace is older than any retention. */
function spansOf(tenant, now) {
  return [HOUR, 2 * HOUR, DAY, 45 * DAY, 2000 * DAY].flatMap((age, index) => {
    const [trace, start] = [index + 1, now - age];
    const resource = { "service.version": `1.${index % 2}`, "deployment.environment.name": "live", pod: `${tenant}-1` };
    const exception = { "exception.type": "CardError", "exception.message": tenant, "exception.stacktrace": STACK };
    const ofEachType = {
      n: 7n,
      ratio: 0.5,
      nan: NaN,
      ok: true,
      none: null,
      raw: Uint8Array.of(0, 255),
      map: { a: [1] },
    };
    const request = { "http.request.method": "GET", "url.path": `/orders/${trace}`, "http.response.status_code": 503 };
    return [
      { name: "GET", kind: "server", duration: 90 + trace, attributes: { ...request, "user.id": `u${index % 2}` } },
      { id: 2, parent: 1, name: `${tenant} größe`, duration: 9, attributes: ofEachType, links: [{ trace: 9, id: 9 }] },
      { id: 3, parent: 1, service: "pay", status: "error", events: [{ name: "exception", attributes: exception }] },
      { id: 4, parent: 3, service: "pay", kind: "client", status: "error", message: "timed out" },
    ].map((span) => ({ trace, start, resource, ...span }));
  });
}

/** Each request is a path and its options. */
export function telemetryOf(tenant, now) {
  const spans = toRequest(spansOf(tenant, now));
  spans.resourceSpans[0].scopeSpans[0].scope = { name: "http", version: "2", attributes: keyValues({ tenant }) };
  const log = {
    timeUnixNano: String(nanos(now - HOUR)),
    severityNumber: 17,
    body: { stringValue: `${tenant} is full` },
  };
  const logRecords = [{ ...log, traceId: traceId(1), spanId: spanId(2), attributes: keyValues({ disk: 3 }) }];
  const event = {
    event_id: traceId(77),
    timestamp: (now - HOUR) / 1000,
    release: "5.0",
    user: { id: "7", email: `ada@${tenant}.example`, username: "ada" },
    request: { url: "https://shop.example/cart", headers: { "User-Agent": FIREFOX } },
    exception: { values: [{ type: "TypeError", value: tenant }] },
  };
  const zipkin = { traceId: "a", id: "a", name: tenant, timestamp: 1000 * (now - HOUR), duration: 5 };
  return [
    ["/v1/traces", { json: spans }],
    ["/v1/logs", { json: { resourceLogs: [{ scopeLogs: [{ logRecords }] }] } }],
    ["/api/1/envelope/", { body: lines({}, { type: "event" }, event) }],
    ["/api/v2/spans", { json: [zipkin] }],
  ];
}

function activityOf(tenant, now) {
  const [earlier, later] = [iso(now - 3 * DAY), iso(now - 2 * DAY)];
  const named = (id, name, visibility_level) => ({ id, name, path: name, visibility_level });
  const issue = { project_id: 1, author_id: 1, confidential: false, created_at: earlier };
  const event = { project_id: 1, created_at: later };
  return {
    users: ["ada", "bo", "cy"].map((username, index) => ({ id: index + 1, username, name: tenant, external: false })),
    namespaces: [named(1, tenant, "public")],
    projects: [named(1, "pay", "public"), named(2, "vault", "private")].map((row) => ({ ...row, namespace_id: 1 })),
    project_authorizations: [{ user_id: 1, project_id: 2, access_level: 30 }],
    work_item_types: ["Issue", "Incident"].map((name, index) => ({ id: index + 1, name })),
    issues: [
      { ...issue, id: 1, state_id: "opened", work_item_type_id: 1 },
      { ...issue, id: 2, state_id: "closed", work_item_type_id: 2, closed_at: later },
    ],
    notes: [{ id: 1, noteable_type: "Issue", noteable_id: 1, internal: false }],
    merge_requests: [{ id: 1, target_project_id: 1, author_id: 1, state_id: "merged", created_at: earlier }],
    merge_request_metrics: [{ id: 1, merge_request_id: 1, merged_at: earlier }],
    labels: [{ id: 1, title: "bug", color: "#ff0000" }],
    label_links: [{ id: 1, label_id: 1, target_type: "Issue", target_id: 1 }],
    environments: [{ id: 1, project_id: 1, name: "live", tier: "production" }],
    deployments: [{ id: 1, project_id: 1, environment_id: 1, status: "success", ref: tenant, finished_at: later }],
    deployment_merge_requests: [{ deployment_id: 1, merge_request_id: 1 }],
    events: [
      { ...event, id: 1, author_id: 1, action: "pushed" },
      { ...event, id: 2, author_id: 1, action: "pushed", project_id: 2 },
      { ...event, id: 3, author_id: 2, action: "commented", target_type: "Note", target_id: 1 },
      { ...event, id: 4, author_id: 3, action: "pushed" },
    ],
  };
}

export function uploadActivity(api, table, rows) {
  const headers = { "Content-Type": "application/x-ndjson" };
  return api.expect("POST", `activity/rows/${table}`, { body: lines(...rows), headers });
}

/** Fills the tenant of `api`, and gives the secrets of its tokens. */
export async function fillTenant(api, now) {
  for (const [path, options] of telemetryOf(api.tenant, now)) await api.expect("POST", path, options);
  const { groups } = await api.get("errors", { from: "1970-01-01", sort: "count" });
  for (const [index, state] of ["resolved", "ignored"].entries()) {
    await api.expect("PATCH", `errors/${groups[index].fingerprint}`, { json: { state } });
  }

  for (const [table, rows] of Object.entries(activityOf(api.tenant, now))) await uploadActivity(api, table, rows);
  await api.post("erase", { activity_user: 3 });
  const { version, checkpoint_version: replaces } = await api.get("activity/sync");
  await api.post("activity/sync", { checkpoint: { at: 7 }, pending: {} }, { version, replaces, synced_at: iso(now) });

  const create = async (token) => await api.post("tokens", token);
  const revoked = await create({ scope: "admin", name: "revoked" });
  await api.expect("DELETE", `tokens/${revoked.id}`);
  const viewer = await create({ scope: "read", name: "public", viewer: "anonymous" });
  return { revoked: revoked.token, viewer: viewer.token, ingest: (await create({ scope: "ingest" })).token };
}

const INSIGHTS = `
bugs:
  title: Bugs
  charts:
    - { title: Opened, type: bar, query: { issuable_type: issue, collection_labels: [bug], group_by: week } }`;

/** Each question is a path, and perhaps a body to post. */
export async function questionsFor(api, now) {
  const [all, recent] = ["from=1970-01-01", `from=${iso(now - 60 * DAY)}`].map((from) => `${from}&to=${iso(now)}`);
  const { groups } = await api.get("errors", all);
  const filters = ["", "&service=pay", "&attr.user.id=u0", `&attr.pod=${api.tenant}-1`, "&min_duration=92ms"];
  const paths = [
    ...filters.flatMap((filter) => ["traces", "facets"].map((route) => `${route}?${all}${filter}`)),
    `spans?${all}`,
    `traces?${all}&sort=duration`,
    `timeseries?${recent}&step=7d&group_by=service`,
    "extent",
    ...["1", "5", "a"].map((id) => `traces/${id}`),
    "/jaeger/api/traces/4",
    `errors?${all}`,
    `errors?${all}&state=resolved`,
    ...groups.map(({ fingerprint }) => `errors/${fingerprint}/events?${all}`),
    `activity/contributions?${recent}`,
    `activity/contributions?${recent}&viewer=anonymous`,
    `activity/feed?${all}&user=1&user=2&user=3`,
    `activity/dora?${recent}&interval=all`,
    `activity/deployments?${recent}`,
    "activity/projects",
    "activity/users",
    "activity/status",
    "tokens",
  ];
  return [...paths.map((path) => ({ path })), { path: `activity/insights?to=${iso(now)}`, body: INSIGHTS }];
}
