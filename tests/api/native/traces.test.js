// The trace routes and commands, as a program or a person calls them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { spanId, traceId } from "../../support/otlp.js";
import { startServer } from "../../support/server.js";

const HOUR = Math.floor(Date.now() / 3_600_000) * 3_600_000 - 5 * 3_600_000;
const at = (ms) => new Date(HOUR + ms).toISOString().replace("Z", "000000Z");
const WINDOW = { from: at(0), to: at(3_600_000) };

let server;
let api;
const cli = (...words) => server.cli([...words, "--tenant", api.tenant]);

before(async () => {
  server = await startServer();
  api = server.api.asNewTenant();
  const request = { "http.method": "GET", "url.path": "/orders/1234", "http.status_code": 503 };
  await api.send([
    { trace: 1, id: 1, service: "web", name: "GET", kind: "server", start: HOUR, duration: 100, attributes: request },
    { trace: 1, id: 2, parent: 1, service: "db", name: "SELECT \x1b[2J", start: HOUR + 10, duration: 70 },
    { trace: 2, id: 5, parent: 4, service: "db", name: "vacuum", start: HOUR + 600_000, duration: 2000 },
    { trace: 3, id: 1, service: "web", name: "ping", start: HOUR + 1_200_000, duration: 1, status: "ok" },
  ]);
});
after(() => server.stop());

test("the list pages through whole traces", async () => {
  const first = await api.get("traces", { ...WINDOW, limit: 2 });
  const second = await api.get("traces", { ...WINDOW, limit: 2, cursor: first.next_cursor });
  assert.deepEqual(
    first.traces.map((trace) => [trace.trace_id, trace.has_root]),
    [
      [traceId(3), true],
      [traceId(2), false],
    ],
  );
  assert.deepEqual(second.traces, [
    {
      trace_id: traceId(1),
      start: at(0),
      duration_ns: 100e6,
      span_count: 2,
      error_count: 1,
      service_count: 2,
      root_service: "web",
      root_name: "GET /orders/{id}",
      root_status: "unset",
      has_root: true,
    },
  ]);
  assert.equal(second.next_cursor, null);
  assert.ok(second.meta.served_by.includes("trace_summary"));
  assert.deepEqual((await api.get("traces", { ...WINDOW, rollups: "off" })).meta.served_by, ["raw"]);
});

test("a later page finds a trace that matches only long after it starts", async () => {
  const own = server.api.asNewTenant();
  const failed = (trace, start, id = 1) => ({ trace, id, start: HOUR + start, status: "error" });
  await own.send([
    ...[1, 2, 4, 5, 6].map((trace) => failed(trace, trace * 60_000)),
    { trace: 3, id: 1, start: HOUR + 3 * 60_000 },
    { ...failed(3, 50 * 60_000, 2), parent: 1 },
  ]);
  const query = { ...WINDOW, error: true, limit: 1 };
  const listed = [];
  for (let page = await own.get("traces", query); ;) {
    listed.push(...page.traces.map((trace) => trace.trace_id));
    if (!page.next_cursor) break;
    page = await own.get("traces", { ...query, cursor: page.next_cursor });
  }
  assert.deepEqual(listed, [6, 5, 4, 3, 2, 1].map(traceId));
});

test("a trace that runs for days is whole", async () => {
  const own = server.api.asNewTenant();
  const count = 25_000;
  const spans = Array.from({ length: count }, (_, i) => ({ trace: 1, id: i + 1, start: HOUR - i * 10_000 }));
  await own.send([...spans, { trace: 2, id: 1, start: HOUR - 1 }]);
  const { traces } = await own.get("traces", WINDOW);
  assert.deepEqual(
    traces.map((trace) => [trace.trace_id, trace.span_count]),
    [[traceId(1), count]],
  );
  assert.equal((await own.get(`traces/${traceId(1)}`, { detail: "outline" })).spans.length, count);
});

test("filters, sort orders and minimum durations choose the traces", async () => {
  for (const [query, expected] of [
    ["sort=duration", [2, 1, 3]],
    ["min_trace_duration=100ms", [2, 1]],
    ["service=db&name~=select", [1]],
    ["service=db&error=true", []],
    ["service!=db&status=ok&status=error", [3]],
    ["attr.http.status_code=503", [1]],
    ["method!=GET&root=true", [3]],
  ]) {
    const { traces } = await api.get("traces", `${new URLSearchParams(WINDOW)}&${query}`);
    assert.deepEqual(
      traces.map((trace) => trace.trace_id),
      expected.map(traceId),
      query,
    );
  }
});

test("a trace id needs no window, and may be spelled as people paste it", async () => {
  assert.deepEqual((await api.get("spans")).spans, []);
  const { spans } = await api.get("spans", { trace_id: "1", root: true });
  assert.deepEqual(
    spans.map((span) => [span.trace_id, span.sent_name]),
    [[traceId(1), "GET"]],
  );
  const trace = await api.get(`traces/00-${traceId(1)}-${spanId(1)}-01`);
  assert.deepEqual(
    trace.spans.map((span) => [span.parent_span_id, span.logical_clock, span.depth, span.critical_ns]),
    [
      [null, 1, 0, 30e6],
      [spanId(1), 2, 1, 70e6],
    ],
  );
  assert.equal((await server.api.asNewTenant().request("GET", "traces/1")).status, 404);
});

test("facets and the chart agree", async () => {
  const { total, facets, duration } = await api.get("facets", { ...WINDOW, service: "web" });
  assert.equal(total, 2);
  assert.deepEqual(facets.service, [
    { value: "db", count: 2 },
    { value: "web", count: 2 },
  ]);
  assert.deepEqual(facets.http_status, [{ value: "503", count: 1 }]);
  assert.deepEqual([duration.min_ns, duration.max_ns], [1e6, 100e6]);

  const chart = await api.get("timeseries", { ...WINDOW, service: "web", step: "20m", group_by: "error" });
  assert.deepEqual(
    chart.points.map((point) => [point.time, point.count, point.errors, point.p50_ns]),
    [
      [at(0), 1, 1, 100e6],
      [at(1_200_000), 1, 0, 1e6],
      [at(2_400_000), 0, 0, null],
    ],
  );
  assert.deepEqual(
    chart.series.map(({ value }) => value),
    ["false", "true"],
  );
});

test("every value comes back with its type and its digits", async () => {
  const own = server.api.asNewTenant();
  const attributes = {
    big: 2n ** 53n + 1n,
    bytes: Uint8Array.of(0, 255),
    digits: "007",
    empty: null,
    half: 0.5,
    least: -(2n ** 63n),
    nan: NaN,
    nested: { list: [1, "a\0'\\", true] },
  };
  const events = [{ name: "retry", time: HOUR + 1, attributes }];
  await own.send([{ start: HOUR, attributes, resource: attributes, events, links: [{ trace: 9, id: 8, attributes }] }]);
  const expected =
    '"big":9007199254740993,"bytes":"AP8=","digits":"007","empty":null,"half":0.5,"least":-9223372036854775808,' +
    '"nan":"NaN","nested":{"list":[1,"a\\u0000\'\\\\",true]}';
  const { text, body } = await own.request("GET", "traces/1");
  assert.equal(text.split(expected).length - 1, 4, text);
  assert.equal(body.spans[0].events[0].time, at(1));
  assert.equal(body.spans[0].links[0].span_id, spanId(8));
});

test("a gap is marked, and closes when the parent arrives hours later", async () => {
  const own = server.api.asNewTenant();
  await own.send([{ id: 2, parent: 1, start: HOUR }]);
  assert.equal((await own.get("traces/1")).warnings[0].code, "missing_parent");
  await own.send([{ id: 1, start: HOUR - 30 * 3_600_000, duration: -5 }]);
  const { spans, warnings } = await own.get("traces/1");
  assert.deepEqual([spans.length, spans[0].duration_ns, warnings], [2, 0, []]);
  assert.equal((await own.get("traces", WINDOW)).traces[0].start, at(-30 * 3_600_000));
});

test("a root with 100,000 children and a chain 10,000 deep open whole", async () => {
  const own = server.api.asNewTenant();
  const family = (trace, size, parentOf) =>
    Array.from({ length: size }, (_, i) => ({ trace, id: i + 1, parent: i ? parentOf(i) : undefined, start: HOUR }));
  await own.send([...family(1, 100_001, () => 1), ...family(2, 10_000, (i) => i)]);
  assert.deepEqual(
    (await own.get("traces", WINDOW)).traces.map((trace) => trace.span_count),
    [10_000, 100_001],
  );
  assert.equal((await own.get("traces/1")).spans.length, 100_001);
  assert.equal((await own.get("traces/2")).spans.at(-1).depth, 9_999);
});

test("a wrong parameter is named", async () => {
  for (const [path, query, message] of [
    ["traces", "servce=web", /servce/],
    ["traces", "kind=sideways", /kind must be one of internal, server/],
    ["traces", "min_duration=250", /min_duration takes = and a duration with its unit/],
    ["spans", "trace_id=xyz", /trace_id must be/],
    ["spans", "cursor=abc", /cursor/],
    ["timeseries", "step=1s&from=now-30d", /step gives \d+ points/],
    ["timeseries", "group_by=min_duration", /has no values to list/],
    ["traces/not-hex", "", /no trace id/],
  ]) {
    const { status, body } = await api.request("GET", path, { query });
    assert.equal(status, 400, query);
    assert.match(body.error.message, message);
  }
});

test("the commands print tables in which a span's name stays text", async () => {
  const window = ["--from", WINDOW.from, "--to", WINDOW.to];
  assert.match((await cli("traces", ...window, "error=true")).stdout, /100ms +2 +1 +web +GET \/orders\/\{id\}\n$/);
  assert.match((await cli("spans", ...window, "name~=VAC")).stdout, /db +vacuum\n$/);
  assert.match((await cli("facets", ...window)).stdout, /^4 spans: min 1ms.*\n[^]*service +2 +db\n/);
  assert.match((await cli("timeseries", ...window, "--step", "1h")).stdout, /:00:00 +4 +1 /);
  const { stdout } = await cli("trace", "1");
  assert.match(stdout, /\n {2}SELECT \\\S+ +db +70ms +70ms +·+█+·+/);
  assert.ok(!stdout.includes("\x1b"));
  assert.equal(JSON.parse((await cli("facets", ...window, "--json")).stdout).total, 4);
  assert.equal((await cli("trace", "ff")).code, 1);
});
