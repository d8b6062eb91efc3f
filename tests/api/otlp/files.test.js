// Spans as tracers other than OTLP's exporters write them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { nanos, spanId, traceId } from "../../support/otlp.js";
import { startServer } from "../../support/server.js";

const START = Math.floor(Date.now() / 1000) * 1000 - 60_000;

let server;
let api;
before(async () => {
  server = await startServer();
  api = server.api.as({ tenant: "files" });
});
after(() => server.stop());

const spansOf = async (trace) => (await api.get(`traces/${traceId(trace)}`)).spans;

function printed(trace, id, more) {
  const context = (number) => ({ trace_id: `0x${traceId(trace)}`, span_id: `0x${spanId(number)}`, trace_state: "[]" });
  return {
    ...{ name: `step ${id}`, context: context(id), kind: "SpanKind.SERVER", parent_id: null },
    ...{ start_time: new Date(START + id).toISOString(), end_time: new Date(START + 9).toISOString() },
    ...{ status: { status_code: "UNSET" }, attributes: { size: 3 }, events: [], links: [{ context: context(7) }] },
    resource: { attributes: { "service.name": "shelf" }, schema_url: "" },
    ...more,
  };
}

test("what Python's console exporter prints is a trace file, indented or not", async () => {
  const thrown = {
    name: "exception",
    timestamp: new Date(START).toISOString(),
    attributes: { "exception.type": "KeyError" },
  };
  const failure = { status: { status_code: "ERROR", description: "no key" }, events: [thrown] };
  for (const [trace, indent] of [
    [1, 4],
    [2, 0],
  ]) {
    const spans = [
      printed(trace, 2, { kind: "SpanKind.CLIENT", parent_id: `0x${spanId(1)}`, ...failure }),
      printed(trace, 1),
    ];
    await api.expect("POST", "import", { body: spans.map((span) => JSON.stringify(span, null, indent)).join("\n") });
    assert.deepEqual(
      (await spansOf(trace)).map((span) => [
        span.service,
        span.kind,
        span.depth,
        span.duration_ns,
        span.status_message,
        span.attributes,
        span.links[0].span_id,
      ]),
      [
        ["shelf", "server", 0, 8e6, "", { size: 3 }, spanId(7)],
        ["shelf", "client", 1, 7e6, "no key", { size: 3 }, spanId(7)],
      ],
    );
    assert.equal((await api.get("errors", { trace_id: traceId(trace) })).groups[0].type, "KeyError");
  }
});

test("Zipkin's records of one id, service and side are one span", async () => {
  const record = (serviceName, more) => ({
    traceId: traceId(3),
    id: spanId(1),
    localEndpoint: { serviceName },
    ...more,
  });
  const json = [
    record("oven", { tags: { rack: "top" }, annotations: [{ timestamp: START * 1000 + 2000, value: "hot" }] }),
    record("cook", { kind: "CLIENT", name: "order", timestamp: START * 1000, duration: 50_000 }),
    record("oven", {
      kind: "SERVER",
      shared: true,
      name: "bake",
      timestamp: START * 1000 + 1000,
      duration: 40_000,
      tags: { dish: "pie" },
    }),
  ];
  await api.expect("POST", "/api/v2/spans", { json });
  assert.deepEqual(
    (await spansOf(3)).map((span) => [
      span.name,
      span.duration_ns,
      span.attributes.rack,
      span.attributes.dish,
      span.event_count,
    ]),
    [
      ["order", 50e6, undefined, undefined, 0],
      ["bake", 40e6, "top", "pie", 1],
    ],
  );
});

test("a span with nanoseconds and its copy with microseconds are one, in either order and across a restart", async () => {
  const exact = (trace) => [{ trace, start: nanos(START) + 884n, duration: 500_726n }];
  const rounded = (trace) => [{ trace, start: START, duration: 500_000n }];
  let own = await startServer({ cluster: null });
  await own.api.send([...exact(1), ...rounded(2), ...exact(3), ...rounded(3)]);
  await own.stop();
  own = await startServer({ cluster: null, data: own.data });
  await own.api.send([...rounded(1), ...exact(2)]);
  const { total } = await own.api.get("facets");
  await own.stop();
  assert.equal(total, 3);
});
