import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { declined, toLogs } from "../errors/fixtures.js";
import { traceId } from "../support/otlp.js";
import { run, scratchFolder, startServer, until } from "../support/server.js";

const OLD = Date.now() - 10 * 86_400_000;
const ALL_TIME = { from: "now-30d" };

it("a pin is made once, and undone", async (test) => {
  const server = await startServer();
  test.after(() => server.stop());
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

it("errors outlast their spans, and a pinned trace stays whole with its logs until it is erased", async (test) => {
  const first = await startServer();
  const spans = Array.from({ length: 300 }, (_, n) => declined(n + 1, { start: OLD }));
  await first.api.send(spans);
  await first.api.expect("PUT", `traces/${traceId(1)}/pin`);
  await first.api.send([
    { trace: 1, id: 2, parent: 1, start: OLD + 1, name: "late", attributes: { n: 1.5 }, links: [{ trace: 9, id: 1 }] },
  ]);
  await first.api.post(
    "/v1/logs",
    toLogs([1, 2].map((trace) => ({ trace, time: OLD, severity: 9, body: "kept", attributes: { n: 1 } }))),
  );
  const read = async ({ api }) => [
    (await api.get(`traces/${traceId(1)}`)).spans,
    (await api.get(`traces/${traceId(1)}/logs`)).logs,
  ];
  const whole = await read(first);
  assert.deepEqual(
    whole.map(({ length }) => length),
    [2, 1],
  );
  await first.stop();

  const restart = (...args) => startServer({ data: first.data, args });
  await assert.rejects(restart("--log-retention", "2d"), /a --log-retention of 2 days would drop 1/);
  await (await restart("--error-retention", "20d")).stop();
  const server = await restart("--retention", "2d", "--drop-older");
  test.after(() => server.stop());
  const { api } = server;
  await until(
    async () =>
      (await api.get("facets", ALL_TIME)).total === 0 && (await api.get(`traces/${traceId(2)}/logs`)).logs.length === 0,
  );
  assert.deepEqual(await read(server), whole);
  for (const path of [`/jaeger/api/traces/${traceId(1)}`, `/jaeger/api/traces?traceID=${traceId(1)}`])
    assert.equal((await api.get(path)).data[0].spans.length, 2);
  assert.deepEqual((await api.get("pins", { trace_id: traceId(2) })).pins, []);
  for (const format of ["otlp-json", "parquet"]) {
    const file = join(scratchFolder(), "pinned");
    const exported = await server.cli(["export", "--format", format, "--output", file, `trace_id=${traceId(1)}`]);
    assert.equal(exported.code, 0, exported.stderr);
    assert.match((await server.cli(["import", "--tenant", format, file])).stdout, /\b2 spans/);
  }

  const [{ fingerprint, count }] = (await api.get("errors", ALL_TIME)).groups;
  assert.equal(count, 300);
  const traceOf = async (n) =>
    (await api.get(`errors/${fingerprint}/events`, { trace_id: traceId(n) })).events.map((event) => [
      event.has_trace,
      event.trace_expired,
    ]);
  assert.deepEqual([await traceOf(1), await traceOf(2)], [[[true, false]], [[false, true]]]);

  await api.post("erase", { user: "u1" });
  assert.equal((await api.request("GET", `traces/${traceId(1)}`)).status, 404);
  assert.deepEqual([(await api.get("pins")).pins, (await api.get(`traces/${traceId(1)}/logs`)).logs], [[], []]);
});

it("a pin has its root's name, and an erasure counts the notes that it takes", async (test) => {
  const server = await startServer();
  test.after(() => server.stop());
  const { api } = server;
  await api.send([declined(1), { trace: 1, id: 2, parent: 1, name: "skewed", start: Date.now() - 3_600_000 }]);
  assert.equal((await api.expect("PUT", `traces/${traceId(1)}/pin`)).root_name, "charge");
  const [{ fingerprint }] = (await api.get("errors")).groups;
  await api.expect("PATCH", `errors/${fingerprint}`, { json: { note: "u1 has called" } });
  assert.equal((await api.post("erase", { user: "u1", dry_run: true })).rows.error_owners, 1);
});

it("a backup has the pins, the owners and the audit", async (test) => {
  const first = await startServer({ cluster: null });
  await first.api.send([declined(1)]);
  await first.api.expect("PUT", `traces/${traceId(1)}/pin`);
  const [{ fingerprint }] = (await first.api.get("errors")).groups;
  await first.api.expect("PATCH", `errors/${fingerprint}`, { json: { assignee: "ada" } });
  const [file, data] = [join(scratchFolder(), "backup"), scratchFolder()];
  await first.cli(["backup", "--output", file]);
  await first.stop();
  assert.equal((await run(["restore", file, "--data", data])).code, 0);

  const { api, stop } = await startServer({ cluster: null, data });
  test.after(() => stop());
  const found = [
    (await api.get("pins")).pins,
    (await api.get("errors", "assignee=ada")).groups,
    (await api.get("audit")).entries,
  ];
  assert.deepEqual(
    found.map(({ length }) => length),
    [1, 1, 2],
  );
});
