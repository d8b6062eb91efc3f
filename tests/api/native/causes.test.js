// From a symptom to its cause: services, what differs, sampling, words, and what took a trace's time.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { spanId, traceId } from "../../support/otlp.js";
import { startServer } from "../../support/server.js";

const START = Math.floor(Date.now() / 3_600_000) * 3_600_000 - 5 * 3_600_000;
const at = (ms) => new Date(START + ms).toISOString();
const WINDOW = { from: at(0), to: at(3_600_000) };

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

/** A new tenant with these spans, whose `at` is from the window's start. */
async function tenantWith(spans) {
  const api = server.api.asNewTenant();
  await api.send(spans.map((span) => ({ ...span, start: START + (span.at ?? 0) })));
  return api;
}

/** Of every eight requests, one goes to the slow pod, and a quarter are kept with a chance of one in four. */
const REQUESTS = Array.from({ length: 400 }, (_, i) => ({
  ...{ trace: i + 1, at: i * 5000, service: i % 2 ? "web" : "payment", name: `op ${i % 3}`, kind: "server" },
  ...{ duration: i % 8 ? 10 : 900, status: i % 10 ? "unset" : "error", state: i % 4 ? "" : "ot=th:c" },
  resource: { pod: `pod-${i % 8}`, zone: "a" },
  attributes: { user: `u${i % 97}`, ...(i % 5 === 0 && { zone: "b" }) },
}));

test("services count requests, and estimate those that sampling dropped", async () => {
  const api = await tenantWith([...REQUESTS, { trace: 1, id: 2, parent: 1, service: "payment" }]);
  for (const rollups of ["on", "off"]) {
    const asked = { ...WINDOW, rollups };
    const { services } = await api.get("services", asked);
    assert.deepEqual(
      services.map((row) => [row.service, row.count, row.estimated, row.errors, Math.round(row.p95_ns / 1e8)]),
      [
        ["payment", 200, 500, 40, 9],
        ["web", 200, 200, 0, 0],
      ],
    );
    const { total, estimated_total } = await api.get("facets", asked);
    assert.deepEqual([total, estimated_total], [401, 701]);
    const { points } = await api.get("timeseries", { ...asked, step: "1h" });
    assert.equal(points[0].estimated, 701);
  }
  const { stdout } = await server.cli(["services", "--from", WINDOW.from, "--tenant", api.tenant]);
  assert.match(stdout, /payment +200 +40 /);
});

test("compare counts each value as a filter on it would", async () => {
  const api = await tenantWith(REQUESTS);
  const valuesOf = ({ service, name, resource, attributes }) => ({
    ...{ service, name, "attr.pod": resource.pod, "attr.user": attributes.user },
    "attr.zone": attributes.zone ?? resource.zone,
  });
  const focuses = [
    [{ focus: "min_duration=300ms" }, (span) => span.duration >= 300, "attr.pod=pod-0"],
    [{ focus: "error=true" }, (span) => span.status === "error", "attr.zone=b"],
    [{ focus_from: at(0), focus_to: at(5000) }, (span) => span.at === 0, "attr.user=u0"],
  ];
  for (const [focus, isInFocus, first] of focuses) {
    const reply = await api.get("compare", { ...WINDOW, ...focus, limit: 1000 });
    const sides = (spans) => [spans.filter(isInFocus).length, spans.filter((span) => !isInFocus(span)).length];
    assert.deepEqual([reply.focus_count, reply.rest_count], sides(REQUESTS));
    assert.equal(`${reply.differences[0].key}=${reply.differences[0].value}`, first);
    const counted = new Map(
      reply.differences.map((row) => [`${row.key}=${row.value}`, [row.focus_count, row.rest_count]]),
    );
    for (const [key, value] of REQUESTS.flatMap((span) => Object.entries(valuesOf(span)))) {
      assert.deepEqual(
        counted.get(`${key}=${value}`),
        sides(REQUESTS.filter((span) => valuesOf(span)[key] === value)),
        key,
      );
    }
  }
  const { stdout } = await server.cli([
    "compare",
    "--focus",
    "duration>300ms",
    "--from",
    WINDOW.from,
    "--tenant",
    api.tenant,
  ]);
  assert.match(stdout, /^50 spans in the focus, and 350 others\n\n.*\n *100\.0% +0\.0% +attr\.pod +pod-0/);
  for (const focus of [{}, { focus: "slow" }, { focus: "colour=red" }]) {
    assert.equal((await api.request("GET", "compare", { query: focus })).status, 400);
  }
});

test("words are looked for in services, names and errors, and min_trace_duration narrows every route", async () => {
  const events = [
    { name: "exception", attributes: { "exception.type": "CardError", "exception.message": "too poor" } },
  ];
  const api = await tenantWith([
    { trace: 1, id: 1, service: "payments", name: "charge", status: "error", message: "card declined", duration: 5 },
    { trace: 1, id: 2, parent: 1, at: 2000, events },
    { trace: 2, id: 3, name: "charge" },
  ]);
  const idsFor = async (filter) =>
    (await api.get("spans", { ...WINDOW, ...filter })).spans.map((span) => Number(span.span_id)).sort();
  const cases = { PAYMENTS: [1], "charge declined": [1], charge: [1, 3], "carderror poor": [2], attributes: [] };
  for (const [q, ids] of Object.entries(cases)) assert.deepEqual(await idsFor({ q }), ids, q);

  const long = { ...WINDOW, min_trace_duration: "2s" };
  assert.deepEqual(await idsFor(long), [1, 2]);
  assert.equal((await api.get("facets", long)).total, 2);
  assert.equal((await api.get("breakdown", { ...long, by: "name", rollups: "off" })).distinct, 2);
  const exported = await server.cli([
    "export",
    "--format",
    "otlp-json",
    "--output",
    "-",
    "--from",
    WINDOW.from,
    "min_trace_duration=2s",
    "--tenant",
    api.tenant,
  ]);
  assert.equal(exported.stdout.match(/"spanId"/g).length, 2);
});

test("a trace's time goes to the spans that took it", async () => {
  const queries = Array.from({ length: 40 }, (_, i) => ({
    trace: 3,
    id: i + 2,
    parent: 1,
    at: 10 * i,
    duration: i % 10 ? 10 : 10.5,
  }));
  const api = await tenantWith([
    { trace: 1, id: 1, duration: 20 },
    { trace: 1, id: 2, parent: 1, kind: "consumer", at: 100, duration: 5000 },
    { trace: 2, id: 1, parent: 9, duration: 10 },
    { trace: 2, id: 2, parent: 9, at: 10, duration: 2000 },
    { trace: 3, id: 1, duration: 400 },
    ...queries,
  ]);
  const shares = async (trace) => (await api.get(`traces/${traceId(trace)}`)).spans.map((span) => span.share_ns / 1e6);
  assert.deepEqual(await shares(1), [20, 5000]);
  assert.deepEqual(await shares(2), [10, 2000]);
  assert.deepEqual(await shares(3), [0, ...queries.map(() => 10)]);
});

test("a server outside its client shows skew, and a late consumer doesn't", async () => {
  for (const skew of [-5000, 5000]) {
    const api = await tenantWith([
      { id: 1, kind: "client", service: "web", at: 10_000, duration: 1000 },
      { id: 2, parent: 1, kind: "server", at: 10_020 + skew, duration: 960 },
      { id: 3, parent: 2, at: 10_050 + skew, duration: 900 },
      { id: 4, parent: 1, kind: "consumer", service: "mail", at: 30_000 },
    ]);
    const { spans, warnings } = await api.get(`traces/${traceId(1)}`);
    const query = spans.find((span) => span.span_id === spanId(3));
    assert.deepEqual(
      [query.critical_ns, query.skew_ns, Date.parse(query.start)],
      [900e6, -skew * 1e6, START + 10_050 + skew],
    );
    assert.deepEqual(
      warnings.map(({ code, span_id }) => [code, span_id]),
      [["clock_skew", spanId(2)]],
    );
  }
});

test("links lead both ways", async () => {
  const api = await tenantWith([
    { trace: 1, id: 1, kind: "producer" },
    { trace: 1, id: 2, parent: 1, at: 1 },
    {
      trace: 7,
      id: 8,
      kind: "consumer",
      links: [
        { trace: 1, id: 1 },
        { trace: 5, id: 2 },
      ],
    },
  ]);
  const consumer = [{ trace_id: traceId(7), span_id: spanId(8) }];
  const linking = async (route) => (await api.get(route)).spans.map((span) => span.linked_from);
  assert.deepEqual(await linking(`traces/${traceId(1)}`), [consumer, []]);
  assert.deepEqual(await linking(`traces/${traceId(1)}/spans/${spanId(1)}`), [consumer]);
});

test("Jaeger's tags match the fields of events", async () => {
  const api = await tenantWith([
    { events: [{ name: "cache miss", attributes: { "cache.key": "k9", tries: 3 } }] },
    { trace: 2 },
  ]);
  const cases = [
    [{ "cache.key": "k9" }, 1],
    [{ tries: "3", event: "cache miss" }, 1],
    [{ tries: "4" }, 0],
  ];
  for (const [tags, count] of cases) {
    const { data } = await api.get("/jaeger/api/traces", {
      service: "shop",
      start: START * 1000,
      tags: JSON.stringify(tags),
    });
    assert.equal(data.length, count);
  }
});

test("find ignores the case of any letter, and a filter that no kind passes leaves that facet whole", async () => {
  const api = await tenantWith([{ name: "Éclair (1)" }, { id: 2, name: "eclair" }]);
  assert.deepEqual((await api.get(`traces/${traceId(1)}/find`, { q: "éCLAIR\t(1" })).span_ids, [spanId(1)]);
  const { total, facets } = await api.get("facets", { ...WINDOW, "kind~": "none" });
  assert.deepEqual([total, facets.kind], [0, [{ value: "internal", count: 2 }]]);
});
