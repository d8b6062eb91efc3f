import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { spanId, toRequest, traceId } from "../../support/otlp.js";
import { scratchFolder, startServer } from "../../support/server.js";
import { declined, STACK, toLogs } from "../../errors/fixtures.js";

let server;
const groupsOf = async (api, query) => (await api.get("errors", query)).groups;
before(async () => (server = await startServer()));
after(() => server.stop());

it("groups the exceptions of spans, and pages their events", async () => {
  const api = server.api.asNewTenant();
  await api.send([1, 2, 3].map((n) => declined(n)));
  const [group, ...others] = await groupsOf(api);
  assert.deepEqual(others, []);
  assert.deepEqual(
    [group.type, group.message, group.service, group.state, group.count, group.users, group.first_version],
    ["CardError", "Card of order 3 was <b>declined</b>", "pay", "open", 3, 2, "1.0"],
  );
  assert.deepEqual(group.urls, { distinct: 1, top: [{ value: "https://shop.example/pay", count: 3 }] });
  assert.deepEqual(group.browsers.top, [{ value: "Firefox", count: 3 }]);
  assert.equal(
    group.histogram.reduce((sum, { count }) => sum + count, 0),
    3,
  );

  const route = `errors/${group.fingerprint}/events`;
  const first = await api.get(route, { limit: 2 });
  const second = await api.get(route, { limit: 2, cursor: first.next_cursor });
  assert.deepEqual(
    [...first.events, ...second.events].map((event) => event.trace_id),
    [3, 2, 1].map(traceId),
  );
  assert.equal(second.next_cursor, null);
  const { source, stack, span_id, user, frames } = first.events[0];
  assert.deepEqual([source, stack, span_id, user], ["span_event", STACK, spanId(1), "u1"]);
  assert.deepEqual(
    frames.map((frame) => frame.library),
    [false, true],
  );
});

it("reports a failed span without an exception, but not one that is rejected or merely a 500", async () => {
  const api = server.api.asNewTenant();
  await api.send([
    { trace: 1, name: "sync", status: "error" },
    { trace: 2, status: "error", message: "no quorum", attributes: { "error.type": "Raft" } },
    { trace: 3, attributes: { "http.response.status_code": 500 } },
    { trace: 0, status: "error", message: "rejected" },
  ]);
  const groups = await groupsOf(api, { source: "span_status" });
  assert.deepEqual(groups.map(({ type, message }) => `${type}: ${message}`).sort(), ["Error: sync", "Raft: no quorum"]);
});

it("searches and filters, and gives the same with rollups=off", async () => {
  const api = server.api.asNewTenant();
  await api.send([declined(1), declined(2)]);
  await api.post("/v1/logs", toLogs([{ body: "Zugriff auf Ärger 7 verweigert", attributes: { retries: 3 } }]));
  const counts = {
    "q=GATEWAY.js carderror": [2],
    "q=order 2 was": [2],
    "q=ärger": [1],
    "q=%25": [],
    "attr.retries=3": [1],
    "attr.service.version=1.0&user!=u1": [1],
    [`trace_id=${traceId(2)}&span_id=1`]: [1],
    "source=log&source=span_event&sort=count": [2, 1],
  };
  for (const [query, expected] of Object.entries(counts)) {
    const to = query.startsWith("trace_id") ? "" : `&to=${new Date().toISOString()}`;
    const groups = await groupsOf(api, query + to);
    assert.deepEqual(
      groups.map(({ count }) => count),
      expected,
      query,
    );
    assert.deepEqual(await groupsOf(api, `${query}${to}&rollups=off`), groups, query);
  }
  assert.deepEqual((await api.get("errors/suggest", { key: "user", prefix: "U1" })).suggestions, [
    { value: "u1", count: 1 },
  ]);
  assert.deepEqual((await api.get("errors/suggest", { prefix: "retr" })).suggestions, [
    { value: "attr.retries", count: 1 },
  ]);
});

it("pages groups with a cursor", async () => {
  const api = server.api.asNewTenant();
  await api.post("/v1/logs", toLogs([400, 409, 504].map((status) => ({ body: `Failed with status ${status}` }))));
  for (const sort of ["last_seen", "count", "users"]) {
    const first = await api.get("errors", { sort, limit: 2 });
    const second = await api.get("errors", { sort, limit: 2, cursor: first.next_cursor });
    const fingerprints = [...first.groups, ...second.groups].map(({ fingerprint }) => fingerprint);
    assert.deepEqual([first.total_groups, second.total_groups, second.next_cursor], [3, 3, null]);
    assert.deepEqual(fingerprints, [...new Set(fingerprints)].sort());
  }
});

it("resolves, regresses on a new version only, ignores and reopens", async () => {
  const api = server.api.asNewTenant();
  await api.send([declined(1)]);
  const route = `errors/${(await groupsOf(api))[0].fingerprint}`;
  const set = async (state) => (await api.expect("PATCH", route, { json: { state } })).state;
  const stateAfter = async (n, version) => {
    await api.send([declined(n, { version, start: Date.now() + 1 })]);
    return (await api.get(route)).state;
  };
  assert.equal(await set("resolved"), "resolved");
  assert.equal(await stateAfter(2, "1.0"), "resolved");
  assert.equal(await stateAfter(3, "1.1"), "regressed");
  assert.equal((await groupsOf(api, { state: "regressed" })).length, 1);
  assert.equal(await set("resolved"), "resolved");
  assert.equal(await set("ignored"), "ignored");
  assert.equal(await stateAfter(4, "1.2"), "ignored");
  assert.deepEqual(await groupsOf(api, { state: "open" }), []);
  assert.equal(await set("open"), "open");
  assert.equal((await server.api.asNewTenant().request("PATCH", route, { json: { state: "ignored" } })).status, 404);

  const quiet = await api.get(route, { from: "2020-01-01", to: "2020-01-02" });
  assert.deepEqual([quiet.count, quiet.last_seen, quiet.type], [0, null, "CardError"]);
  assert.deepEqual(await groupsOf(api, { from: "2020-01-01", to: "2020-01-01", rollups: "off" }), []);
});

it("names what is wrong with a request", async () => {
  const refusals = [
    ["GET", "errors", { query: "sort=size" }, 400, /sort/],
    ["GET", "errors", { query: "state=closed" }, 400, /state.*resolved/],
    ["GET", "errors", { query: "source=mail" }, 400, /source.*sentry/],
    ["GET", "errors", { query: "colour=red" }, 400, /colour/],
    ["GET", "errors/suggest", { query: "key=stack" }, 400, /stack/],
    ["GET", "errors/xyz", {}, 400, /16 hex digits/],
    ["GET", "errors/00000000000000ab", {}, 404, /00000000000000ab/],
    ["GET", "errors/00000000000000ab/events", {}, 404, /00000000000000ab/],
    ["PATCH", "errors/00000000000000ab", { json: { state: "regressed" } }, 400, /resolved/],
    ["POST", "/api/shop/envelope/", { body: "{}" }, 404, /DSN/],
    ["POST", "/api/1/envelope/", { body: "hello" }, 400, /header of the Sentry envelope/],
  ];
  for (const [method, path, options, status, message] of refusals) {
    const reply = await server.api.request(method, path, options);
    assert.equal(reply.status, status, reply.text);
    assert.match(reply.body.error.message, message);
  }
});

it("limits the histograms' points by the groups that are really on the page", async () => {
  const api = server.api.asNewTenant();
  await api.post("/v1/logs", toLogs(Array.from({ length: 100 }, (_, i) => ({ body: `status ${400 + i}` }))));
  for (const rollups of ["on", "off"]) {
    const query = { from: "now-5h", step: "1s", limit: 10_000, rollups };
    assert.match((await api.request("GET", "errors", { query })).body.error.message, /lengthen `step`/);
    assert.equal((await groupsOf(api, { ...query, q: "404" })).length, 1);
  }
});

it("rejects a log from the future without losing its batch", async () => {
  const api = server.api.asNewTenant();
  const logs = toLogs([
    { body: "now" },
    { body: "later", time: Date.now() + 2 * 86_400_000 },
    { body: "fine", severity: 9 },
  ]);
  assert.equal((await api.post("/v1/logs", logs)).partialSuccess.rejectedLogRecords, "1");
  assert.deepEqual(
    (await groupsOf(api)).map(({ message }) => message),
    ["now"],
  );
});

it("refuses a request whose errors would multiply its size", async () => {
  const events = Array.from({ length: 150 }, () => ({ name: "exception" }));
  for (const field of ["attributes", "resource"]) {
    const json = toRequest([1, 2].map((id) => ({ id, [field]: { dump: "x".repeat(2 ** 20) }, events })));
    const { status, text } = await server.api.asNewTenant().request("POST", "/v1/traces", { json });
    assert.equal(status, 413);
    assert.match(text, /256 MiB/);
  }
});

it("takes Sentry envelopes in any compression, once each", async () => {
  const api = server.api.asNewTenant();
  const compressions = { identity: Buffer.from, gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
  for (const [encoding, compress] of [...Object.entries(compressions), ["gzip", gzipSync]]) {
    const body = compress(`{"event_id":"${encoding}"}\n{"type":"event"}\n{"message":"hello"}`);
    const reply = await api.expect("POST", "/api/7/envelope/", { body, headers: { "Content-Encoding": encoding } });
    assert.deepEqual(reply, { id: encoding });
  }
  assert.deepEqual(
    (await groupsOf(api)).map(({ service, count }) => [service, count]),
    [["sentry-7", 4]],
  );
});

it("imports the errors of a file with spans and logs, once", async () => {
  const api = server.api.asNewTenant();
  const file = join(scratchFolder(), "mixed.jsonl");
  writeFileSync(
    file,
    [toLogs([{ body: "disk full" }]), toRequest([declined(1)])].map((line) => JSON.stringify(line)).join("\n"),
  );
  for (const summary of [/2 error events imported, 0 already/, /0 error events imported, 2 already/]) {
    const { code, stdout, stderr } = await server.cli(["import", "--tenant", api.tenant, file]);
    assert.equal(code, 0, stderr);
    assert.match(stdout, summary);
  }
  assert.deepEqual(
    (await groupsOf(api)).map(({ service, count }) => [service, count]),
    [
      ["pay", 1],
      ["jobs", 1],
    ],
  );
});

it("lists, shows and resolves groups in a terminal", async () => {
  const api = server.api.asNewTenant();
  await api.send([declined(1)]);
  await api.post("/v1/logs", toLogs([{ body: "\u001b[2Jwiped" }]));
  const cli = async (...words) => (await server.cli([...words, "--tenant", api.tenant])).stdout;
  const listed = await cli("errors", "--sort", "users");
  assert.match(listed, /open +1 +1 .* pay +CardError: Card of order 1.*\n.*wiped/);
  assert.ok(!listed.includes("\u001b"));
  const shown = await cli("error", /[\da-f]{16}/.exec(listed)[0], "--set-state", "resolved");
  assert.match(shown, new RegExp(`State +resolved[^]*Firefox \\(1\\)[^]*at charge[^]*${traceId(1)}`));
  assert.equal(JSON.parse(await cli("errors", "state=open", "--json")).total_groups, 1);
});

it("keeps events and states through kill -9, and drops their retries", async () => {
  const send = async (api) => {
    await api.send([declined(1)]);
    await api.post("/v1/logs", toLogs([{ body: "disk full" }]));
  };
  await send(server.api);
  await server.api.expect("PATCH", `errors/${(await groupsOf(server.api))[0].fingerprint}`, {
    json: { state: "ignored" },
  });
  await server.kill();
  server = await startServer({ data: server.data });
  const summary = async () => (await groupsOf(server.api)).map(({ state, count }) => `${state} ${count}`);
  assert.deepEqual(await summary(), ["ignored 1", "open 1"]);
  await send(server.api);
  assert.deepEqual(await summary(), ["ignored 1", "open 1"]);
});
