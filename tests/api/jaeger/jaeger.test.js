// The calls of Grafana's Jaeger data source, in its units.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, it } from "node:test";
import { spanId, traceId } from "../../support/otlp.js";
import { startServer } from "../../support/server.js";

const NOON = Date.parse("2024-03-01T12:00:00Z");
const HOUR = { start: NOON * 1000, end: (NOON + 3_600_000) * 1000 };

let server;
before(async () => {
  server = await startServer();
  const visit = (trace, minute, { status, duration = 20 } = {}) => {
    const start = NOON + minute * 60_000;
    return [
      { trace, id: 1, service: "web/eu", name: "GET /", kind: "server", start, duration, attributes: { user: trace } },
      {
        ...{ trace, id: 2, parent: 1, service: "cart", name: "load", start: start + 1, duration: 2.5, status },
        resource: { "host.name": "a" },
        attributes: { rate: 0.5, list: [1], bytes: new Uint8Array([1]) },
        events: [{ name: "miss", attributes: { n: 1 } }],
        links: [{ trace: 9, id: 9 }],
      },
    ];
  };
  await server.api.send([...visit(3, 1), ...visit(1, 2, { status: "error" }), ...visit(2, 3, { duration: 900 })]);
  await server.api.send(visit(4, 61));
});
after(() => server?.stop());

const get = async (path, query, api = server.api) => (await api.get(`/jaeger/api/${path}`, query)).data;
const search = async (query) => (await get("traces", { ...HOUR, ...query })).map(({ traceID }) => Number(traceID));

it("lists services and their operations", async () => {
  assert.deepEqual(await get("services"), ["cart", "web/eu"]);
  assert.deepEqual(await get("services/web%2Feu/operations"), ["GET /"]);
  assert.deepEqual(await get("services/web/eu/operations"), ["GET /"]);
  assert.deepEqual(await get("operations", { service: "cart" }), [{ name: "load", spanKind: "internal" }]);
  assert.deepEqual(await get("services", {}, server.api.as({ tenant: "other" })), []);
});

it("finds the newest traces, with or without a service", async () => {
  assert.deepEqual(await search({}), [2, 1, 3]);
  assert.deepEqual(await search({ limit: 2, lookback: "custom" }), [2, 1]);
  assert.deepEqual(await search({ end: (NOON + 60_000) * 1000 }), [3]);
  assert.deepEqual(await search({ service: "cart", operation: "load", tags: '{"error":"true"}' }), [1]);
  assert.deepEqual(await search({ tags: '{"user":"3","span.kind":"server"}' }), [3]);
  assert.deepEqual(await search({ minDuration: "0.5s" }), [2]);
  assert.deepEqual(await search({ service: "web/eu", maxDuration: "20000us" }), [1, 3]);
});

it("gives a trace in Jaeger's shape, whatever times come with its id", async () => {
  const [{ spans, processes }] = await get("traces/1", { start: NOON, end: NOON + 1 });
  const tag = (key, type, value) => ({ key, type, value });
  assert.deepEqual(spans[1], {
    ...{ traceID: traceId(1), spanID: spanId(2), flags: 0, operationName: "load", processID: "p2", warnings: null },
    ...{ startTime: (NOON + 120_001) * 1000, duration: 2500 },
    references: [
      { refType: "CHILD_OF", traceID: traceId(1), spanID: spanId(1) },
      { refType: "FOLLOWS_FROM", traceID: traceId(9), spanID: spanId(9) },
    ],
    tags: [
      ...[tag("bytes", "binary", "AQ=="), tag("list", "string", "[1]"), tag("rate", "float64", 0.5)],
      ...[
        tag("error", "bool", true),
        tag("span.kind", "string", "internal"),
        tag("otel.status_code", "string", "ERROR"),
      ],
    ],
    logs: [{ timestamp: (NOON + 120_001) * 1000, fields: [tag("event", "string", "miss"), tag("n", "int64", 1)] }],
  });
  assert.deepEqual(processes.p2, { serviceName: "cart", tags: [tag("host.name", "string", "a")] });
});

it("counts calls between services, in a window of milliseconds", async () => {
  assert.deepEqual(await get("dependencies", { endTs: NOON + 3_600_000, lookback: 3_500_000 }), [
    { parent: "web/eu", child: "cart", callCount: 2 },
  ]);
});

it("makes a tree of a client and a server that share an id, and counts their call once", async () => {
  const api = server.api.as({ tenant: "zipkin" });
  await api.post(
    "/api/v2/spans",
    JSON.parse(readFileSync(new URL("../../formats/fixtures/zipkin.json", import.meta.url))),
  );
  const [{ spans }] = await get("traces/c01", {}, api);
  const named = Object.fromEntries(spans.map((span) => [span.spanID, span.operationName]));
  assert.deepEqual(Object.fromEntries(spans.map((span) => [span.operationName, named[span.references[0]?.spanID]])), {
    "get /weather": undefined,
    ask: "get /weather",
    answer: "ask",
  });
  assert.deepEqual(await get("dependencies", { lookback: Date.now() }, api), [
    { parent: "porch", child: "vane", callCount: 1 },
  ]);
});

it("words failures as Jaeger does", async () => {
  const failure = async (path, query) =>
    (await server.api.request("GET", `/jaeger/api/${path}`, { query })).body.errors;
  assert.deepEqual(await failure("traces/ff"), [{ code: 404, msg: "trace not found" }]);
  assert.match((await failure("traces", { tags: "[]" }))[0].msg, /tags must be a JSON object/);
  assert.equal((await failure("traces", { start: "noon" }))[0].code, 400);
});

it("answers version 3's look-ups in OTLP", async () => {
  assert.deepEqual(await server.api.get("/jaeger/api/v3/services"), { services: ["cart", "web/eu"] });
  assert.equal((await server.api.get("/jaeger/api/v3/operations", "service=cart")).operations[0].name, "load");
  const { result } = await server.api.get("/jaeger/api/v3/traces/1");
  assert.deepEqual(
    result.resourceSpans.map(({ scopeSpans }) => scopeSpans[0].spans[0].name),
    ["GET /", "load"],
  );
});
