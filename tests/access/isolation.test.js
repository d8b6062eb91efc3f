// Walks the server's own route table, so a new route is tested from the day that it is added.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startReceiver } from "../alerts/receivers.js";
import { GRPC, grpcCall } from "../support/grpc.js";
import { holderOf, METRICS_TOKEN, startGuarded } from "./fixtures.js";
import { nameOf, sampleOf, storeSamples } from "./samples.js";

/** By a route's scope, the tokens that may call it. */
const ADMITTED = {
  ingest: ["ingest", "admin"],
  browser: ["browser", "ingest", "admin"],
  ci: ["ci", "admin"],
  read: ["read", "viewer", "member", "admin"],
  member: ["member", "admin"],
  admin: ["admin"],
  operator: [],
  monitor: ["monitor"],
};

/** The routes that need no token. */
const OPEN = ["GET /healthz", "GET /readyz", "GET /api/v1/openapi.json"];
/** The routes that answer every tenant alike. `progress` does only while no query runs: see filters.test.js. */
const ALIKE_FOR_ALL = [
  "GET /api/v1/progress",
  "GET /api/v1/routes",
  "GET /api/v1/alerts/receivers",
  "GET /api/v1/openapi.yaml",
  "GET /api/v1/traceql/check",
  "GET /tempo/api/echo",
  "GET /tempo/api/status/buildinfo",
];

const HTTP_STATUS = { [GRPC.ok]: 200, [GRPC.unauthenticated]: 401, [GRPC.forbidden]: 403 };

let server, endReceiver, routes, ours, theirs;
const routesOf = (...scopes) => routes.filter(({ scope }) => scopes.includes(scope));
const isQuery = ({ scope, method }) => scope === "read" || (scope === "admin" && method === "GET");

async function tenantNamed(tenant) {
  const holders = {};
  for (const scope of ["browser", "ingest", "ci", "read", "member", "admin"])
    holders[scope] = await holderOf(server, tenant, scope);
  return { ...holders, viewer: await holderOf(server, tenant, "read", { viewer: 1 }) };
}

before(async () => {
  const receiver = await startReceiver({ after: (end) => (endReceiver = end) });
  server = await startGuarded({ args: ["--alert-interval", "1s", "--receiver", `1=webhook:${receiver.url}`] });
  ({ routes } = await server.api.get("routes"));
  [ours, theirs] = [await tenantNamed("ours"), await tenantNamed("theirs")];
});
after(() => Promise.all([server?.stop(), endReceiver()]));

async function call(route, api, { rollups, owner = ours.admin } = {}) {
  const { path, message, ...options } = await sampleOf(route, owner);
  if (route.method !== "GRPC") {
    return api.request(route.method, path, { ...options, query: { ...options.query, ...(rollups && { rollups }) } });
  }
  const metadata = {
    ...(api.token && { authorization: `Bearer ${api.token}` }),
    ...(api.tenant && { "x-scope-orgid": api.tenant }),
  };
  const reply = await grpcCall(server.grpc, path, message ?? Buffer.alloc(0), { metadata });
  return { status: HTTP_STATUS[reply.code] ?? 500, text: `${reply.message}${reply.reply}` };
}

/** The reply without the fields that change with time alone. */
function withoutClock({ path }, body) {
  return {
    ...body,
    meta: undefined,
    ...(path.endsWith("/sync") && { version: undefined }),
    ...(path.endsWith("/preview") && { points: undefined }),
    ...(path.endsWith("/tokens") && { tokens: body.tokens?.map((token) => ({ ...token, last_used: undefined })) }),
  };
}

/** All that a tenant can see, by route: from the rollups, and from raw rows where a route takes that. */
async function viewOf({ admin }) {
  const view = {};
  for (const route of routes.filter(isQuery)) {
    const replies = [await call(route, admin, { owner: admin })];
    if (replies[0].body?.meta) replies.push(await call(route, admin, { owner: admin, rollups: "off" }));
    view[nameOf(route)] = replies.map(({ status, body, text }) => ({
      status,
      content: body ? withoutClock(route, body) : text,
    }));
  }
  return view;
}

function assertAccepted(route, { status, text }) {
  assert.ok(status < 300, `${nameOf(route)} answered ${status}: give it a request in samples.js. ${text ?? ""}`);
}

it("every route turns away each token but its own, and a header that names another tenant", async () => {
  assert.deepEqual(routesOf("none").map(nameOf), OPEN);
  const holders = { ...ours, monitor: server.api.as({ token: METRICS_TOKEN }) };
  for (const route of routes.filter(({ scope }) => scope !== "none")) {
    const expect = async (status, api, who) =>
      assert.equal((await call(route, api)).status, status, `${nameOf(route)} ${who}`);
    await expect(401, server.api.as({ token: undefined, tenant: "ours" }), "without a token");
    await expect(401, server.api.as({ token: ours.admin.id }), "with a token's id");
    for (const [kind, api] of Object.entries(holders)) {
      if (!ADMITTED[route.scope].includes(kind)) await expect(403, api, `with ${kind}`);
      await expect(403, api.as({ tenant: "theirs" }), `with ${kind}, as another tenant`);
    }
  }
});

it("no answer depends on another tenant's data", async () => {
  const empty = await viewOf(ours);
  await storeSamples(ours.admin, "ours");
  const alone = await viewOf(ours);
  for (const route of routes.filter(isQuery)) {
    const name = nameOf(route);
    assertAccepted(route, alone[name][0]);
    if (ALIKE_FOR_ALL.includes(name) || route.path === "/api/v1/whoami") continue;
    assert.notDeepEqual(alone[name], empty[name], `${name} shows no data: give it some in samples.js`);
  }

  await storeSamples(theirs.admin, "theirs", Date.now() - 300_000);
  assert.deepEqual(await viewOf(ours), alone);
  assert.doesNotMatch(JSON.stringify(await viewOf(theirs)), /\bours\b/);
});

it("a read token changes nothing, and an ingest token learns nothing", async () => {
  const earlier = await viewOf(ours);
  for (const route of routesOf("read")) assertAccepted(route, await call(route, ours.read));
  assert.deepEqual(await viewOf(ours), earlier);

  for (const route of routesOf("ingest", "browser")) {
    const reply = await call(route, ours.ingest);
    assertAccepted(route, reply);
    assert.doesNotMatch(`${route.method} ${reply.text}`, /^GET|\bours\b|theirs/, nameOf(route));
  }
});

it("no write reaches another tenant", async () => {
  const earlier = await viewOf(theirs);
  const writes = routesOf("browser", "ingest", "ci", "member", "admin").filter((route) => !isQuery(route));
  const erases = (route) => Number(route.path.endsWith("/erase"));
  for (const route of writes.sort((a, b) => erases(a) - erases(b)))
    assertAccepted(route, await call(route, ours.admin));
  assert.deepEqual(await viewOf(theirs), earlier);
});
