// verify, backfill, erase, backup and restore, as an operator uses them.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { toLogs } from "../errors/fixtures.js";
import { storeEnvironment } from "../support/clickhouse.js";
import { ALL_TIME, Ledger } from "../support/ledger.js";
import { keyValues, toRequest } from "../support/otlp.js";
import { run, scratchFolder, startServer, succeed, until } from "../support/server.js";

const DAY_MS = 86_400_000;
const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
const spanIds = async (api) =>
  (await api.get("spans", ALL_TIME)).spans.map((span) => parseInt(span.span_id, 16)).sort();

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

async function erase(tenant, ...words) {
  return JSON.parse(await succeed(server.cli(["erase", "--tenant", tenant, "--json", ...words])));
}

test("erase takes a person's rows from one tenant, and they can be sent again", async () => {
  const user = "o'brien\\@example.org";
  const spans = [
    { id: 1, attributes: { "user.id": user }, status: "error" },
    { id: 2, attributes: { "enduser.id": user } },
    { id: 3, resource: { "user.id": user } },
    { id: 4, events: [{ name: "exception", attributes: { "user.id": user } }] },
    { id: 5, attributes: { "user.id": `${user}.uk`, session: 7 }, status: "error" },
    { id: 6 },
  ].map((span) => ({ trace: span.id, ...span }));
  const [ours, theirs] = ["ours", "theirs"].map((tenant) => server.api.as({ tenant }));
  await Promise.all([ours.send(spans), theirs.send(spans)]);

  const rows = { spans: 4, error_events: 2, logs: 0 };
  assert.deepEqual(await erase("ours", "--user", user, "--dry-run"), { dry_run: true, rows });
  assert.equal((await spanIds(ours)).length, 6);
  assert.deepEqual(await erase("ours", "--user", user), { dry_run: false, rows, off_disk: true });
  assert.deepEqual(await spanIds(ours), [5, 6]);
  assert.equal((await ours.get("facets", ALL_TIME)).total, 2);

  assert.deepEqual((await erase("ours", "--attr", "session=7")).rows, { spans: 1, error_events: 1, logs: 0 });
  assert.deepEqual(await spanIds(ours), [6]);
  await ours.send(spans);
  assert.equal((await spanIds(ours)).length, 6);

  assert.deepEqual((await erase("ours", "--all")).rows, { spans: 6, error_events: 3, audit_log: 2 });
  assert.deepEqual(await spanIds(ours), []);
  assert.equal((await spanIds(theirs)).length, 6);
});

test("erase --user takes the user's whole traces with their errors, and a Sentry user by any name", async () => {
  const api = server.api.as({ tenant: "people" });
  const failed = { status: "error", message: "select * from cards" };
  const naming = [
    { attributes: { "user.id": "u7" } },
    { resource: { "enduser.id": "u7" } },
    { events: [{ name: "login", attributes: { "user.id": "u7" } }] },
    { attributes: { "user.id": "other" }, resource: { "user.id": "u7" } },
    { attributes: { "user.id": "u8" } },
  ];
  await api.send(
    naming.flatMap((span, index) =>
      [
        { id: 1, ...span },
        { id: 2 + index, ...failed },
      ].map((fields) => ({ trace: index + 1, ...fields })),
    ),
  );
  await api.post("/v1/logs", toLogs([1, 5].map((trace) => ({ body: "declined", trace }))));
  for (const user of [{ id: "u7" }, { id: 1, email: "u7" }, { username: "u7" }, { id: "u8" }]) {
    const body = [{}, { type: "event" }, { message: "crash", user }].map((line) => JSON.stringify(line)).join("\n");
    await api.expect("POST", "/api/1/envelope/", { body });
  }

  assert.deepEqual((await erase("people", "--user", "u7")).rows, { spans: 8, error_events: 8, logs: 1 });
  assert.deepEqual(await spanIds(api), [1, 6]);
  const { groups } = await api.get("errors", ALL_TIME);
  assert.deepEqual(
    groups.map(({ count }) => count),
    [1, 1, 1],
  );
  assert.deepEqual((await erase("people", "--user", "u7")).rows, { spans: 0, error_events: 0, logs: 0 });
});

test("erase --attr looks wherever a span can have an attribute", async () => {
  const api = server.api.as({ tenant: "places" });
  const [own, list] = [{ card: 41 }, { card: ["x", 41] }];
  const request = toRequest([
    { id: 1, service: "scoped" },
    { id: 2, links: [{ trace: 9, id: 9, attributes: own }] },
    { id: 3, attributes: list, status: "error" },
    { id: 4, attributes: { card: "none" }, resource: own, status: "error" },
    { id: 5, events: [{ name: "paid", attributes: { card: ["41"] } }] },
    { id: 6, resource: list },
    { id: 7, attributes: { card: [410], other: 41 }, status: "error" },
    { id: 8, attributes: { card: '["41"]' } },
    { id: 9, events: [{ name: "exception", attributes: { "exception.message": "ada" } }] },
  ]);
  request.resourceSpans[0].scopeSpans[0].scope = { attributes: keyValues(own) };
  await api.post("/v1/traces", request);
  assert.deepEqual((await erase("places", "--attr", "card=41")).rows, { spans: 6, error_events: 2, logs: 0 });
  assert.deepEqual((await erase("places", "--attr", "exception.message=ada")).rows, {
    spans: 1,
    error_events: 1,
    logs: 0,
  });
  assert.deepEqual(await spanIds(api), [7, 8]);
});

test("erase takes what a user authored, and a later upload doesn't bring it back", async () => {
  const api = server.api.as({ tenant: "forge" });
  const uploadUsers = () => api.uploadCsv("users", "id,username,name,external\n7,ada,Ada,false\n8,bo,Bo,false\n");
  const uploadEvents = () =>
    api.uploadCsv("events", "id,author_id,action,created_at\n1,7,5,2026-01-01\n2,8,5,2026-01-01\n");
  const authors = async () => (await api.get("activity/feed", { user: [7, 8] })).events.map((event) => event.author_id);
  await uploadUsers();
  await uploadEvents();

  const rows = { activity_events: 1, activity_issues: 0, activity_merge_requests: 0 };
  assert.deepEqual((await erase("forge", "--activity-user", "7", "--dry-run")).rows, rows);
  assert.deepEqual(await authors(), [8, 7]);
  assert.deepEqual((await erase("forge", "--activity-user", "7")).rows, rows);
  await uploadEvents();
  assert.deepEqual(await authors(), [8]);

  assert.equal((await erase("forge", "--all")).rows.activity_users, 2);
  assert.deepEqual((await erase("forge", "--all", "--dry-run")).rows, { audit_log: 1 });
  await uploadUsers();
  await uploadEvents();
  assert.deepEqual(await authors(), [8]);
});

test("erase refuses a call that could take more than was meant", async () => {
  const calls = [
    [],
    ["--user", ""],
    ["--user", "a", "--user", "b"],
    ["--user", "a", "--all"],
    ["--activity-user", "ada"],
  ];
  calls.push(...["key", "key=", "key!=a", "key~=a", "=a"].map((term) => ["--attr", term]));
  for (const words of calls) assert.equal((await server.cli(["erase", ...words])).code, 2, words.join(" "));
  for (const json of [
    {},
    [],
    { all: false },
    { user: "" },
    { all: true, dry_run: "yes" },
    { all: true, dryrun: true },
  ]) {
    assert.equal((await server.api.request("POST", "erase", { json })).status, 400, JSON.stringify(json));
  }
});

test("a backup taken under load has all that was acknowledged, and restores once", async () => {
  const file = join(scratchFolder(), "spanfold.backup");
  const ledger = new Ledger();
  const busy = server.api.as({ tenant: "busy" });
  await ledger.send(busy);
  const later = new Ledger();
  let done = false;
  const writing = (async () => {
    while (!done) await later.send(server.api.as({ tenant: "later" }));
  })();
  const backup = await server.cli(["backup", "--output", file]).finally(() => (done = true));
  await writing;
  assert.equal(backup.code, 0, backup.stderr);
  assert.equal(statSync(file).mode & 0o077, 0);

  const data = join(scratchFolder(), "new");
  const restore = (from) => run(["restore", from, "--data", data], { env: storeEnvironment(data) });
  writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, -3));
  assert.match((await restore(`${file}.cut`)).stderr, /damaged or cut off/);
  assert.ok(!existsSync(data));
  assert.match((await restore(file)).stdout, /Restored and verified/);
  assert.match((await restore(file)).stderr, /already has rows/);

  const restored = await startServer({ data });
  await ledger.retry(restored.api.as({ tenant: "busy" }), { all: true });
  assert.equal(await restored.api.metric("spanfold_spans_accepted_total"), 0);
  await ledger.assertExact(restored.api.as({ tenant: "busy" }));
  await restored.stop();

  const kept = readFileSync(file);
  assert.equal((await restored.cli(["backup", "--output", file])).code, 1);
  assert.deepEqual(readFileSync(file), kept);
  assert.equal(readdirSync(join(file, "..")).length, 2);
});

test("backfill lists and builds what is missing, and --max-disk drops the oldest day", async () => {
  let own = await startServer({ cluster: null });
  const [old, recent] = [Date.now() - 2 * DAY_MS, Date.now() + 3_600_000];
  await own.api.send([{ start: old }, { id: 2, start: recent }]);
  await own.api.send([{ id: 3, start: old }]);
  assert.deepEqual(await own.api.post("store/merge"), { merged: 1 });
  await own.stop();
  const paths = readdirSync(own.data, { recursive: true });
  const ofOldDay = new RegExp(`^engine/store/.*/${dateOf(old).replaceAll("-", "")}_\\d+_\\d+_1/facets_hourly.proj$`);
  const rollup = paths.find((path) => ofOldDay.test(path));
  rmSync(join(own.data, rollup), { recursive: true });

  own = await startServer({ data: own.data, cluster: null, args: ["--no-backfill"] });
  const row = `${dateOf(old)} +2 +facets_hourly\n$`;
  assert.match((await own.cli(["backfill", "--dry-run"])).stdout, new RegExp(`WOULD BUILD\n${row}`));
  assert.match((await own.cli(["verify"])).stdout, new RegExp(`^${dateOf(old)}: facets_hourly is damaged`));
  assert.match((await own.cli(["backfill"])).stdout, new RegExp(`BUILT\n${row}`));
  assert.equal((await own.cli(["backfill"])).stdout, "Every day has all its rollups.\n");
  assert.match((await own.cli(["verify", "--day", dateOf(old)])).stdout, /equals its raw rows, on 1 day/);
  assert.equal((await own.cli(["verify", "--day", "yesterday"])).code, 2);
  await own.stop();

  own = await startServer({ data: own.data, cluster: null, args: ["--max-disk", "1KiB"] });
  await until(() => own.output.stderr.includes("over --max-disk"));
  assert.match(own.output.stderr, new RegExp(`retention dropped ${dateOf(old)}`));
  assert.equal((await own.api.get("facets", { from: "now-3d", to: "now+2h" })).total, 1);
  await own.stop();
});
