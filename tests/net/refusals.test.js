// What is refused costs nobody else, and the status says what it was.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import { ADMIN_TOKEN, holderOf, METRICS_TOKEN, startGuarded } from "../access/fixtures.js";
import { grpcCall } from "../support/grpc.js";
import { toRequest } from "../support/otlp.js";
import { startServer } from "../support/server.js";

it("the status lists refused telemetry, and nothing else", async () => {
  const server = await startGuarded();
  const sender = await holderOf(server, "acme", "ingest");
  const stranger = server.api.as({ token: undefined });
  const status = () => server.api.get("status");
  await stranger.request("GET", "facets");
  await server.api.request("POST", "erase", { json: {} });
  assert.deepEqual([(await status()).health.state, (await status()).refusals], ["healthy", []]);
  assert.equal(await server.api.metric('spanfold_requests_refused_total{reason="token"}'), 0);

  const fromPage = { headers: { Origin: "https://shop.example" }, body: "{}" };
  await sender.request("POST", "/v1/traces", { body: "{", headers: { "Content-Type": "application/json" } });
  await stranger.request("POST", "/v1/traces", { json: {} });
  await sender.request("POST", "/v1/logs", fromPage);
  await sender.request("POST", "/v1/logs", fromPage);
  await stranger.request("OPTIONS", "/v1/traces", { headers: fromPage.headers });
  await sender.request("POST", "/v1/metrics", { json: {} });
  await sender.request("POST", "/v1/logs", { body: "text" });
  await sender.request("POST", "import", { body: "text" });
  await grpcCall(server.grpc, "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export", Buffer.alloc(0));

  const { health, refusals } = await status();
  assert.equal(health.state, "warning");
  assert.deepEqual(refusals.map(({ status, tenant, count }) => [status, tenant, count]).reverse(), [
    [400, "acme", 1],
    [401, null, 1],
    [403, "acme", 2],
    [403, null, 1],
    [404, "acme", 1],
    [415, "acme", 1],
    [400, "acme", 1],
    [415, null, 1],
  ]);
  const { route, reason, fix } = refusals.find(({ count }) => count === 2);
  assert.match(`${route} ${reason} ${fix}`, /^POST \/v1\/logs pages of 'https:..shop.example'.*--cors-origin/);
  assert.deepEqual((await server.api.as({ token: METRICS_TOKEN }).get("status")).refusals, []);
  await server.stop();
});

it("a request that takes much memory is stored in pieces, or else refused alone and for good", async () => {
  const server = await startServer({ args: ["--max-memory", "512MiB"] });
  const [heavy, light] = ["heavy", "light"].map((tenant) => server.api.as({ tenant }));
  const offer = (spans, key, size) => {
    const json = toRequest(Array.from({ length: spans }, (_, index) => ({ trace: spans, id: index + 1 })));
    json.resourceSpans[0].resource.attributes.push({ key, value: { stringValue: "x".repeat(size) } });
    return heavy.request("POST", "/v1/traces", { json });
  };
  let sent = 0;
  // A resource is stored once, but the rollups group every span by its version.
  for (const [spans, key, size, status] of [
    [9000, "args", 1_000_000, 200],
    [3000, "service.version", 100_000, 200],
    [10_000, "service.version", 1_000_000, 413],
  ]) {
    let reply;
    const answered = offer(spans, key, size).then((answer) => (reply = answer));
    while (!reply) await Promise.all([1, 2, 3].map(() => light.send([{ trace: ++sent }])));
    assert.equal((await answered).status, status, reply.text);
  }
  assert.equal((await light.get("facets")).total, sent);
  const { traces } = await heavy.get("traces");
  assert.deepEqual(traces.map((trace) => trace.span_count).slice(-2), [9000, 3000]);
  await server.stop();
});

it("a compressed file counts against --ingest-limit at its unpacked size", async () => {
  const server = await startServer({ args: ["--ingest-limit", "10KB"] });
  const body = gzipSync(JSON.stringify(toRequest([{ attributes: { text: "x".repeat(2e6) } }])));
  await server.api.expect("POST", "import", { body });
  const refusal = await server.api.request("POST", "import", { body });
  assert.equal(refusal.status, 429);
  assert.ok(refusal.headers.get("Retry-After") > 50);
  await server.stop();
});

it("tokens never show in the process list", async () => {
  const args = ["--no-tls", "--admin-token", ADMIN_TOKEN, `--metrics-token=${METRICS_TOKEN}`];
  const server = await startServer({ args, token: ADMIN_TOKEN });
  assert.match(readFileSync(`/proc/${server.pid}/cmdline`, "utf8"), /--admin-token\0\*+\0--metrics-token=\*+\0$/);
  assert.deepEqual(await server.api.get("tenants"), { tenants: [] });
  await server.stop();
});
