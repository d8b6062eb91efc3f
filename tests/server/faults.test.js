// Too much load, and clients that misbehave. The server runs in the least memory that it takes.

import assert from "node:assert/strict";
import { after, afterEach, before, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { GRPC, grpcCall, TRACE_EXPORT } from "../support/grpc.js";
import { traceId } from "../support/otlp.js";
import { field, toProtobuf } from "../support/protobuf.js";
import { startServer, until } from "../support/server.js";
import { flood, MiB, peakMemory, post, SPANS_PER_BATCH } from "./load.js";
import { head, openWire } from "./wire.js";

const MEMORY = 512 * MiB;
const LARGEST_BODY = 9 * MiB;

let server;
before(async () => (server = await startServer({ args: ["--max-memory", String(MEMORY), "--client-timeout", "3s"] })));
after(() => server?.stop());

let probes = 0;
/** Another tenant can store a span and find it. */
async function assertServes() {
  const api = server.api.as({ tenant: "bystander" });
  await api.send([{ trace: ++probes }]);
  assert.equal((await api.get(`traces/${traceId(probes)}`)).spans.length, 1);
}

afterEach(async (test) => {
  await until(async () => (await server.api.metric("spanfold_bodies_bytes")) === 0);
  await assertServes();
  test.diagnostic(`peak memory so far: ${Math.round(peakMemory(server) / MiB)} MiB`);
  assert.ok(peakMemory(server) < MEMORY, `The server took ${peakMemory(server) / MiB} MiB`);
});

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

it("clients that stall or trickle are dropped, and hold nobody up", async () => {
  const upload = head("POST /v1/traces", { "Content-Type": "application/json", "Content-Length": 4 * MiB });
  const beginnings = ["", "POST /v1/tra", upload + " ".repeat(1000)];
  const wires = await times(300, async (index) => {
    const wire = await openWire(server);
    await wire.write(beginnings[index % beginnings.length]);
    return wire;
  });
  const trickling = await openWire(server);
  const drip = setInterval(() => void trickling.write("G"), 100);
  const call = grpcCall(server.grpc, TRACE_EXPORT, null).catch(() => ({}));
  await assertServes();
  await Promise.all([...wires, trickling].map((wire) => wire.closed));
  clearInterval(drip);
  assert.notEqual((await call).code, GRPC.ok);
});

it("replies that nobody reads don't pile up", async () => {
  const api = server.api.as({ tenant: "wordy" });
  await api.send(
    Array.from({ length: 100 }, (_, index) => ({ id: index + 1, attributes: { text: "x".repeat(100_000) } })),
  );
  const wires = await times(40, async () => {
    const wire = await openWire(server);
    wire.socket.pause();
    await wire.write(head("GET /api/v1/traces/1", { "X-Scope-OrgID": "wordy" }));
    return wire;
  });
  // Only a write tells a socket that isn't read of its end.
  await until(() => wires.filter(({ socket }) => !socket.destroyed && socket.write("\r\n")).length === 0);
  assert.equal((await api.get("traces/1")).spans.length, 100);
});

it("compression bombs are refused, many at once and on both ports", async () => {
  const gzip = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MiB))));
  // Each of these blocks repeats one byte 128 Ki times.
  const zstd = Buffer.from(`28b52ffd0088${"02001000".repeat(8191)}03001000`, "hex");
  const overHttp = (encoding, bomb) => post(server, bomb, { headers: { "Content-Encoding": encoding } });
  for (const [encoding, bomb] of Object.entries({ gzip, zstd })) {
    assert.equal(await overHttp(encoding, bomb), 413);
    assert.equal((await grpcCall(server.grpc, TRACE_EXPORT, bomb, { encoding })).code, GRPC.exhausted);
    for (const status of await times(8, () => overHttp(encoding, bomb))) assert.ok([413, 429].includes(status));
  }
});

it("bodies that grow most when they are read stay within the memory", async () => {
  const filled = (piece) => Buffer.alloc(LARGEST_BODY - 1000 - ((LARGEST_BODY - 1000) % piece.length), piece);
  const bareSpan = toProtobuf([{ name: "" }]).subarray(6);
  const spanWith = (part) => field(1, field(2, field(2, bareSpan, part)));
  const bareSpans = filled(field(2, bareSpan));
  for (let at = 0; at < bareSpans.length; at += bareSpan.length + 2) bareSpans.writeUInt32BE(at, at + 4);
  const bodies = [
    [`{"ignored":[${filled("0,")}0]}`, { "Content-Type": "application/json" }],
    [field(1, field(2, bareSpans))],
    [spanWith(field(9, field(1, "empty values"), field(2, field(5, filled(field(1))))))],
    [spanWith(field(11, field(2, filled("\x01"))))],
  ];
  await times(bodies.length, async (index) => {
    const [body, headers] = bodies[index];
    const send = () =>
      post(server, gzipSync(body), {
        headers: { ...headers, "Content-Encoding": "gzip", "X-Scope-OrgID": `dense-${index}` },
      });
    let status;
    while ([429, 503].includes((status = await send()))) await sleep(200);
    assert.ok([200, 413].includes(status), `${index}: ${status}`);
  });
  assert.equal(await post(server, Buffer.alloc(LARGEST_BODY + 1)), 413);
});

it("far more load than it can take is refused, and all that it acknowledged is there once", async (test) => {
  const until = Date.now() + 1000 * (process.env.FLOOD_SECONDS ?? 0);
  const isEnough = (replies) => replies[200] >= 100 && replies[429] >= 100 && Date.now() > until;
  const { 200: stored, 429: refused, ...others } = await flood(server, 800, isEnough);
  test.diagnostic(`${stored} batches stored, ${refused} refused, ${JSON.stringify(others)}`);
  assert.deepEqual(others, {});
  for (const rollups of ["on", "off"]) {
    assert.equal((await server.api.get("facets", { from: "now-1d", rollups })).total, stored * SPANS_PER_BATCH);
  }
});
