import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { declined, toLogs } from "../errors/fixtures.js";
import { until } from "../support/server.js";

let server;
before(async () => (server = await startGuarded()));
after(() => server?.stop());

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
