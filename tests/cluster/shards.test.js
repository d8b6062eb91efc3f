// Two servers on two shards, through the faults of a network and of the shards.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { databaseFor, queryEach } from "../support/clickhouse.js";
import { startCluster } from "../support/cluster.js";
import { traceId } from "../support/otlp.js";
import { scratchFolder, startServer, until } from "../support/server.js";
import { startRelay } from "./relay.js";
import { assertHolds, assertRetryable, deliver, offer } from "./traffic.js";

const data = scratchFolder();
const LOCAL = `${databaseFor(data)}_local`;

let cluster, relay;
/** `sole` is a sole writer that reaches the nodes through the relay. `other` names the second node first. */
let sole, other;

before(async () => {
  cluster = await startCluster();
  const [first, second] = cluster.nodes;
  relay = await startRelay(cluster.nodes);
  const through = (...addresses) => ({ ...cluster, url: cluster.url.replace(/@.*/, `@${addresses}`) });
  [sole, other] = await Promise.all([
    startServer({ data, cluster: through(...relay.addresses), args: ["--sole-writer"] }),
    startServer({ data, cluster: through(second.address, first.address) }),
  ]);
});
after(async () => {
  await Promise.all([sole.stop(), other.stop()]);
  await cluster.stop();
});

const apisOf = (tenant) => [sole, other].map((server) => server.api.as({ tenant }));
const onShards = async (sql) => (await queryEach(cluster.url, sql)).map(Number);
const spansOnShards = (tenant) => onShards(`SELECT count() FROM ${LOCAL}.span_rows WHERE tenant = '${tenant}'`);

it("servers that started at once share one store, with each trace and each group on one shard", async () => {
  const [first, second] = apisOf("shared");
  await deliver(first, 0);
  await deliver(second, 1);
  await assertHolds(first, 2);
  await assertHolds(second, 2);
  for (const [table, key, total] of [
    ["span_rows", "trace_id", 40],
    ["error_events", "fingerprint", 20],
  ]) {
    const [left, right] = await onShards(`SELECT uniqExact(${key}) FROM ${LOCAL}.${table} WHERE tenant = 'shared'`);
    assert.ok(left > 0 && right > 0 && left + right === total, `${table}: ${left} and ${right}`);
  }

  for (const { fingerprint } of (await first.get("errors")).groups.slice(0, 4)) {
    await first.expect("PATCH", `errors/${fingerprint}`, { json: { state: "ignored" } });
    assert.equal((await second.get(`errors/${fingerprint}`)).state, "ignored");
  }
});

it("a request that one server stored is a repeat to another that is busy with the same minute", async () => {
  const [first, second] = apisOf("moved");
  await deliver(second, 0);
  await deliver(first, 1);
  await deliver(second, 1);
  await assertHolds(first, 2);
});

it("the retry of an insert that reached one shard of two counts once", async () => {
  const [api] = apisOf("half");
  const second = cluster.nodes[1];
  const stored = async () => (await spansOnShards("half"))[0];
  await second.query(
    `ALTER TABLE ${LOCAL}.span_rows ADD CONSTRAINT refuse CHECK NOT throwIf(tenant = 'half', 'refused')`,
  );
  await until(async () => {
    assertRetryable(await offer(api, 0), /refuse/);
    return (await stored()) > 0;
  });
  await second.query(`ALTER TABLE ${LOCAL}.span_rows DROP CONSTRAINT refuse`);
  await deliver(api, 0);
  await assertHolds(api, 1);
});

it("the retry of an insert whose answer was lost counts once", async () => {
  const [api] = apisOf("unanswered");
  relay.onInsert = ({ client, upstream }) => {
    client.pipe(upstream);
    upstream.on("data", (reply) => (reply.includes("200 OK") ? client.destroy() : client.write(reply)));
  };
  assertRetryable(await offer(api, 0), /no whole answer/);
  assert.equal((await api.get("facets")).total, 40);
  await deliver(api, 0);
  await assertHolds(api, 1);
});

it("the retry of an insert whose rows are still on their way waits for it, and counts once", async () => {
  const [api] = apisOf("late");
  let release;
  relay.onInsert = ({ client, upstream, head }) => {
    upstream.once("data", (goAhead) => client.write(goAhead));
    let rows = Buffer.alloc(0);
    client.on("data", (piece) => {
      rows = Buffer.concat([rows, piece]);
      if (rows.length === Number(/Content-Length: (\d+)/.exec(head)[1])) client.destroy();
    });
    release = () => upstream.write(rows);
  };
  assertRetryable(await offer(api, 0), /no whole answer/);
  assertRetryable(await offer(api, 0), /still running/);
  release();
  await deliver(api, 0);
  await assertHolds(api, 1);
});

async function assertAllRefused(api, reader) {
  const down = /a shard of the cluster is down|can't reach ClickHouse|no whole answer/;
  assertRetryable(await offer(api, 0), down);
  for (const route of ["facets", "traces", "errors"]) {
    assertRetryable(await api.request("GET", route), down);
    assertRetryable(await reader.request("GET", route), /a shard of the cluster is down/);
  }
  const upload = { body: "id,username,name,external\n7,ada,Ada,false\n", headers: { "Content-Type": "text/csv" } };
  assertRetryable(await api.request("POST", "activity/rows/users", upload), down);
}

for (const index of [0, 1]) {
  it(`with shard ${index + 1} killed under load nothing is partial, and on its return all counts once`, async (t) => {
    const [api, reader] = apisOf(`killed${index}`);
    let [begun, acknowledged, done] = [1, 0, false];
    t.after(() => (done = true));
    const senders = Array.from({ length: 4 }, async () => {
      for (; !done; acknowledged++) await deliver(api, begun++);
    });
    await until(() => acknowledged >= 8);
    await cluster.nodes[index].kill();

    try {
      await assertAllRefused(api, reader);
    } finally {
      await cluster.nodes[index].start();
    }
    const beforeReturn = acknowledged;
    await until(() => acknowledged >= beforeReturn + 8);
    done = true;
    await Promise.all([...senders, deliver(api, 0)]);
    await assertHolds(reader, begun);
  });
}

it("shards send their figures, not their rows", async () => {
  const [api] = apisOf("wide");
  const SPANS = 40_000;
  // One 8-byte column of one shard's rows.
  const COLUMN_BYTES = (8 * SPANS) / 2;
  const start = Date.now() - 1_800_000;
  const span = (i) => ({ trace: i + 1, start: start + i * 37.3, duration: i % 100, status: "error", message: "full" });
  await api.send(Array.from({ length: SPANS }, (_, i) => span(i)));

  const sentByNodes = async () => {
    const [left, right] = await onShards("SELECT value FROM system.events WHERE event = 'NetworkSendBytes'");
    return left + right;
  };
  const questions = [
    ["facets"],
    ["timeseries", { group_by: "service", step: "10m" }],
    ["traces", { limit: 5 }],
    ["traces", { limit: 5, sort: "duration", error: true }],
    ["spans", { limit: 5, sort: "duration" }],
    [`traces/${traceId(7)}`],
    ["errors", { from: "now-3d" }],
    ["errors", { from: "now-3d", sort: "last_seen" }],
    ["errors", { sort: "users" }],
  ];
  for (const [route, query] of questions) {
    for (const rollups of [{}, { rollups: "off" }]) {
      // The job that settles these errors adds to the nodes' counter now and then, so the least of some calls counts.
      let bytes = Infinity;
      for (let calls = 0; calls < 30 && bytes >= COLUMN_BYTES; calls++) {
        const before = await sentByNodes();
        await api.get(route, { ...query, ...rollups });
        bytes = Math.min(bytes, (await sentByNodes()) - before);
      }
      assert.ok(bytes < COLUMN_BYTES, `${bytes} bytes for ${route} ${JSON.stringify([query, rollups])}`);
    }
  }
});
