// Too much load, and clients that misbehave. The short form has the least memory that a server takes.

import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { GRPC, grpcCall, TRACE_EXPORT } from "../support/grpc.js";
import { traceId } from "../support/otlp.js";
import { field, toProtobuf } from "../support/protobuf.js";
import { startServer, until } from "../support/server.js";
import { flood, MiB, peakMemory, post, SPANS_PER_BATCH } from "./load.js";
import { head, openWire } from "./wire.js";

/** scripts/soak runs these with the default memory, and floods for longer. */
const FLOOD_SECONDS = Number(process.env.SOAK_FLOOD_SECONDS ?? 0);
const [MEMORY, LARGEST_BODY] = FLOOD_SECONDS ? [2048 * MiB, 64 * MiB] : [512 * MiB, 5 * MiB];

/** Another tenant can store a span and find it. */
async function assertServes(server, trace) {
  const api = server.api.as({ tenant: "bystander" });
  await api.send([{ trace }]);
  assert.equal((await api.get(`traces/${traceId(trace)}`)).spans.length, 1);
}

/** A test on a server of its own, which must stay within its memory and recover by itself. */
function survives(name, args, fault) {
  it(name, async (test) => {
    const server = await startServer({ args: ["--max-memory", String(MEMORY), ...args] });
    await fault(server, test);
    await until(async () => (await server.api.metric("spanfold_bodies_bytes")) === 0);
    await assertServes(server, 1);
    test.diagnostic(`peak memory: ${Math.round(peakMemory(server) / MiB)} MiB`);
    assert.ok(peakMemory(server) < MEMORY, `The server took ${peakMemory(server) / MiB} MiB`);
    await server.stop();
  });
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** Its reply is 12 MiB, which is more than the sockets' buffers hold. */
async function sendLongTrace(server) {
  for (const first of [1, 65, 129]) {
    const spans = Array.from({ length: 64 }, (_, index) => ({ id: first + index, text: "x".repeat(MiB / 16) }));
    assert.equal(await post(server, toProtobuf(spans)), 200);
  }
}

async function askWithoutReading(server) {
  const wire = await openWire(server);
  wire.socket.pause();
  await wire.write(head("GET /api/v1/traces/1"));
  return wire;
}

survives(
  "clients that stall or trickle are dropped, and hold nobody up",
  ["--client-timeout", "3s"],
  async (server) => {
    await sendLongTrace(server);
    const { socket: deaf } = await askWithoutReading(server);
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
    await assertServes(server, 2);
    await Promise.all([...wires, trickling].map((wire) => wire.closed));
    clearInterval(drip);
    // Only a write tells a socket that isn't read of its end.
    await until(() => !deaf.write("\r\n") && deaf.destroyed);
    assert.notEqual((await call).code, GRPC.ok);
  },
);

survives("replies that nobody reads don't pile up", ["--client-timeout", "10m"], async (server) => {
  await sendLongTrace(server);
  const wires = [];
  while ((await server.api.metric('spanfold_requests_refused_total{reason="memory_full"}')) === 0) {
    assert.ok(wires.length * 12 * MiB < MEMORY / 4, "None was refused");
    wires.push(await askWithoutReading(server));
    await until(() => wires.at(-1).socket.bytesRead > 0);
  }
  await assertServes(server, 2);
  for (const { socket } of wires) socket.destroy();
  await until(async () => (await server.api.request("GET", "traces/1")).body.spans?.length === 192);
});

survives("compression bombs are refused, many at once and on both ports", [], async (server) => {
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

survives("uploaded archives take their room as they are unpacked", [], async (server) => {
  const file = gzipSync(`{"resourceSpans":[],"ignored":[${"0,".repeat(LARGEST_BODY / 2 - 100)}0]}`);
  const upload = async () => (await server.api.request("POST", "import", { body: file })).status;
  for (const status of await times(16, upload)) assert.ok([200, 429].includes(status), String(status));
  assert.equal(await upload(), 200);
});

survives("bodies that grow most when they are read stay within the memory", [], async (server) => {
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
  const packed = bodies.map(([body, headers]) => [gzipSync(body), { ...headers, "Content-Encoding": "gzip" }]);
  const deliver = async (index, round) => {
    const [body, headers] = packed[index];
    const send = () => post(server, body, { headers: { ...headers, "X-Scope-OrgID": `${round}-${index}` } });
    let status;
    while ([429, 503].includes((status = await send()))) await sleep(200);
    assert.ok([200, 413].includes(status), `${index}: ${status}`);
  };
  await times(bodies.length, (index) => deliver(index, "at-once"));
  // The body that leaves most freed memory behind, and right after it the one that needs most.
  for (const index of [1, 3]) await deliver(index, "in-turn");
  assert.equal(await post(server, Buffer.alloc(LARGEST_BODY + 1)), 413);
});

survives(
  "far more load than it can take is refused, and all that it acknowledged is there once",
  [],
  async (server, test) => {
    const end = Date.now() + 1000 * FLOOD_SECONDS;
    const isEnough = (replies) => replies[200] >= 100 && replies[429] >= 100 && Date.now() > end;
    const { 200: stored, 429: refused, ...others } = await flood(server, FLOOD_SECONDS ? 2000 : 800, isEnough);
    test.diagnostic(`${stored} batches stored, ${refused} refused, ${JSON.stringify(others)}`);
    assert.deepEqual(others, {});
    for (const rollups of ["on", "off"]) {
      assert.equal((await server.api.get("facets", { from: "now-1d", rollups })).total, stored * SPANS_PER_BATCH);
    }
  },
);

survives("slow queries hold up no ingest, and end when their callers leave", [], async (server) => {
  const words = Array.from({ length: 200 }, (_, index) => `aa${index}b`);
  const text = "a".repeat(1000) + words.join("");
  for (let trace = 1; trace <= 8; trace++) {
    const spans = Array.from({ length: 2000 }, (_, index) => ({ trace, id: index + 1, text }));
    assert.equal(await post(server, toProtobuf(spans)), 200);
  }
  const route = 'method="GET",route="/api/v1/facets"';
  const running = () => server.api.metric(`spanfold_requests_running{${route}}`);
  assert.equal((await server.api.get("facets")).total, 16_000);

  // More of them than there are threads for queries, and each reads its text 200 times.
  const query = { "attr.text~": words };
  const callers = new AbortController();
  const calls = times(40, () => server.api.request("GET", "facets", { query, signal: callers.signal }));
  await until(async () => (await running()) === 40);
  await server.api.send([{ trace: 9 }]);
  assert.equal(await running(), 40);

  callers.abort();
  await assert.rejects(calls, { name: "AbortError" });
  await until(async () => (await running()) === 0);
  assert.equal(await server.api.metric(`spanfold_requests_total{${route},status="499"}`), 40);
});
