import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { declined, toLogs } from "../errors/fixtures.js";
import { traceId } from "../support/otlp.js";
import { until } from "../support/server.js";

const SECRET = "the-secret-of-the-proxy";
const ROLES = ["staff=shop:read", "engineers=shop:member", "engineers=lab:admin"];

let server;
before(
  async () =>
    (server = await startGuarded({
      args: ["--proxy-secret", SECRET, ...ROLES.flatMap((role) => ["--proxy-role", role])],
    })),
);
after(() => server?.stop());

const asPerson = (method, path, { tenant, groups = "staff, engineers", headers, json } = {}) =>
  server.api.as({ token: undefined, tenant }).request(method, path, {
    json,
    headers: {
      "X-Proxy-Secret": SECRET,
      "X-Forwarded-Email": "ada@example.com",
      "X-Forwarded-Groups": groups,
      ...headers,
    },
  });

it("a person has the highest scope of their groups in each tenant, and only with the secret", async () => {
  const { person, tenant, scope, tenants } = (await asPerson("GET", "whoami")).body;
  assert.deepEqual([person, tenant, scope, tenants], ["ada@example.com", "shop", "member", ["shop", "lab"]]);
  const statuses = await Promise.all(
    [
      { tenant: "lab" },
      { tenant: "shop" },
      { tenant: "other" },
      { groups: "engineers2" },
      { headers: { "X-Proxy-Secret": "wrong" } },
      { headers: { "X-Proxy-Secret": "" } },
    ].map(async (options) => (await asPerson("GET", "tokens", options)).status),
  );
  assert.deepEqual(statuses, [200, 403, 403, 403, 401, 401]);
});

it("another site's page can't write with a person's cookie, not even telemetry", async () => {
  const options = { tenant: "lab", headers: { Origin: "https://other.example", "Sec-Fetch-Site": "cross-site" } };
  assert.equal((await asPerson("POST", "erase", { ...options, json: { all: true } })).status, 403);
  assert.equal((await asPerson("POST", "/api/1/store", { ...options, json: { message: "forged" } })).status, 401);
});

it("a token shows its last use, and expires", async () => {
  const admin = server.api.as({ tenant: "tokens" });
  const holder = await holderOf(server, "tokens", "read", { expires_in: "1h" });
  assert.equal((await admin.get("tokens")).tokens[0].last_used, null);
  await holder.get("whoami");
  assert.ok((await admin.get("tokens")).tokens[0].last_used);
  const brief = await holderOf(server, "tokens", "read", { expires_in: "50ms" });
  await until(async () => /expired/.test((await brief.request("GET", "whoami")).text));
  await assert.rejects(admin.post("tokens", { scope: "read", expires_in: 90 }), /give a duration/);
});

it("an error has an owner and a history, and the audit has no secret and no erased value", async () => {
  const admin = await holderOf(server, "audit", "admin", { name: "lead" });
  await admin.send([declined(1), { trace: 2, status: "error", start: Date.now() }]);
  const [{ fingerprint }] = (await admin.get("errors", { service: "pay" })).groups;
  const patch = (json) => admin.expect("PATCH", `errors/${fingerprint}`, { json });
  await patch({ assignee: "ada", note: "Only u1 has it", link: "https://tickets.example/1" });
  const { assignee, note, link, state } = await patch({ link: null, state: "resolved" });
  assert.deepEqual([assignee, note, link, state], ["ada", "Only u1 has it", null, "resolved"]);
  await assert.rejects(patch({ link: "javascript:alert(1)" }), /must begin with https/);
  const owners = async (query) => (await admin.get("errors", query)).groups.map((group) => group.assignee);
  assert.deepEqual(
    [await owners("assignee=ada"), await owners("assignee!=ada"), await owners("assignee=")],
    [["ada"], [null], [null]],
  );
  assert.equal((await admin.get(`errors/${fingerprint}/history`)).entries[0].action, "error.resolve");

  await admin.expect("PUT", "alerts/rules/watch u1", { json: { on: "regression" } });
  await admin.post("erase", { user: "u1" });
  const first = await admin.get("audit", { limit: 2 });
  const entries = [...first.entries, ...(await admin.get("audit", { cursor: first.next_cursor })).entries];
  assert.deepEqual(
    entries.map(({ who, action }) => `${who} ${action}`),
    [
      "lead erase",
      "lead error.resolve",
      "lead error.link",
      "lead error.link",
      "lead error.note",
      "lead error.assign",
      "operator token.create",
    ],
  );
  assert.doesNotMatch(JSON.stringify(entries), /\bu1\b|sf_/);
});

it("usage counts each service's rows, and the one with long texts costs most", async () => {
  const api = server.api.as({ tenant: "usage" });
  const start = Date.now() - 60_000;
  await api.send([
    declined(1),
    declined(2),
    { trace: 3, service: "chatty", start, events: [{ name: "x".repeat(20_000) }] },
  ]);
  await api.post("/v1/logs", toLogs([{ trace: 3, severity: 9, body: "hello" }]));
  const { services } = await api.get("usage");
  assert.deepEqual(
    services.slice(0, 2).map(({ service, spans, errors }) => [service, spans, errors]),
    [
      ["chatty", 1, 0],
      ["pay", 2, 2],
    ],
  );
  assert.equal(services[2].logs, 1);
  const { stdout } = await server.cli(["usage", "--all-tenants"]);
  assert.match(stdout, /usage +3 +2 +1 [^]*has room for the whole retention/);
});

it("a pin is made once, and undone", async () => {
  const api = server.api.as({ tenant: "pins" });
  await api.send([declined(1)]);
  const cli = (...words) => server.cli(["pins", ...words, "--tenant", "pins"]);
  assert.match((await cli("add", traceId(2))).stderr, /no trace/);
  for (const words of [["add", traceId(1)], ["add", traceId(1)], ["list"]])
    assert.match((await cli(...words)).stdout, / 1 +pay +charge\n$/);
  assert.equal((await api.get(`traces/${traceId(1)}`)).spans.length, 1);
  await cli("remove", traceId(1));
  assert.deepEqual((await api.get("pins")).pins, []);
});
