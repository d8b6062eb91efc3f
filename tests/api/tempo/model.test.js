// Random queries against the plain interpreter, through every route that takes one.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { randomFractions } from "../../support/seed.js";
import { startServer } from "../../support/server.js";
import { groupBy, Model } from "./model.js";
import { plainValue } from "./replies.js";

const HOUR = 3_600_000;
const ROUNDS = 3 * Number(process.env.SPANFOLD_TEST_CASES ?? 20);
const FIRST = Date.now() - (Date.now() % HOUR) - 30 * HOUR;
const model = new Model(randomFractions());
const traces = model.traces(150, FIRST, 4 * HOUR).filter((spans) => spans.length > 0);

let server;
before(async () => {
  server = await startServer();
  for (const half of [0, 1]) await server.api.send(traces.flat().filter((_, index) => index % 2 === half));
  await server.api.as({ tenant: "other" }).send(traces.flat().map((span) => ({ ...span, id: 99, parent: span.id })));
});
after(() => server?.stop());

const startOf = (spans) => Math.min(...spans.map((span) => span.start));
const newestFirst = (one, other) => startOf(other) - startOf(one) || other[0].trace.localeCompare(one[0].trace);
const idsOf = (spans) => spans.map((span) => `${span.trace_id ?? span.trace} ${span.span_id ?? span.id}`).sort();

/** A window that is aligned to nothing, and cuts some traces. */
function pickWindow() {
  const from = FIRST + Math.floor(model.random() * 2 * HOUR);
  const to = from + Math.floor((1 + model.random() * 4) * HOUR);
  return {
    has: ({ start }) => start >= from && start < to,
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
  };
}

it("a search gives the newest traces, with their sets of spans", async () => {
  for (let round = 0; round < 2 * ROUNDS; ++round) {
    const [[q, select], { has, from, to }, limit] = [model.search(), pickWindow(), model.pick([3, 500])];
    const expected = traces
      .filter((spans) => select(spans).flat().some(has))
      .sort(newestFirst)
      .slice(0, limit);
    const reply = await server.api.get("/tempo/api/search", { q, start: from, end: to, limit, spss: 100 });
    const sorted = (sets) => sets.map((ids) => ids.sort().join()).sort();
    assert.deepEqual(
      {
        q,
        found: reply.traces.map((trace) => [
          trace.traceID,
          sorted(trace.spanSets.map((set) => set.spans.map((span) => span.spanID))),
        ]),
      },
      {
        q,
        found: expected.map((spans) => [
          spans[0].trace,
          sorted(select(spans).map((set) => set.map((span) => span.id))),
        ]),
      },
    );
  }
});

it("the native routes follow `traceql`, with other filters too", async () => {
  for (let round = 0; round < ROUNDS; ++round) {
    const [[traceql, select], { has, ...window }] = [model.search(), pickWindow()];
    const [more, passes] = model.pick([
      [{}, () => true],
      [{ "attr.pod!": "a" }, (span) => span.resource.pod !== "a"],
    ]);
    const matching = (spans) =>
      select(spans)
        .flat()
        .filter((span) => has(span) && passes(span));
    const [spans, listed] = [traces.flatMap(matching), traces.filter((all) => matching(all).length > 0)];
    const query = { traceql, ...window, ...more, rollups: model.pick(["on", "on", "off"]) };
    const same = (actual, expected) => assert.deepEqual({ query, answer: actual }, { query, answer: expected });
    const paged = async (route, sort) => {
      const rows = [];
      for (let cursor = ""; cursor !== null;) {
        const page = await server.api.get(route, { ...query, sort, limit: route === "spans" ? 200 : 40, cursor });
        rows.push(...page[route]);
        cursor = page.next_cursor;
      }
      return rows;
    };
    const exported = async (unit) => {
      const { text } = await server.api.request("GET", "export", { query: { ...query, unit } });
      const sent = text
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).resourceSpans.flatMap((each) => each.scopeSpans[0].spans));
      return idsOf(sent.map((span) => ({ trace: span.traceId, id: span.spanId })));
    };
    const traceIds = (rows) => rows.map((row) => row.trace_id ?? row[0].trace);
    await [
      async () => same(traceIds(await paged("traces", "start")), traceIds(listed.sort(newestFirst))),
      async () =>
        same(
          traceIds(await paged("traces", model.pick(["duration", "span_duration"]))).sort(),
          traceIds(listed).sort(),
        ),
      async () => same(idsOf(await paged("spans", model.pick(["start", "duration"]))), idsOf(spans)),
      async () => same([await exported("spans"), await exported("traces")], [idsOf(spans), idsOf(listed.flat())]),
      async () => {
        const { service } = (await server.api.get("facets", query)).facets;
        const counts = [...groupBy(spans, (span) => span.service)].map(([value, all]) => [value, all.length]);
        same(Object.fromEntries(service.map(({ value, count }) => [value, count])), Object.fromEntries(counts));
      },
      async () => {
        const all = model.pick(traces);
        const shown = (await server.api.get(`traces/${all[0].trace}`, { traceql })).spans;
        same(
          shown
            .filter((span) => span.matched)
            .map((span) => span.span_id)
            .sort(),
          select(all)
            .flat()
            .map((span) => span.id)
            .sort(),
        );
      },
    ][round % 6]();
  }
});

it("a facet ignores the filter on its own key beside a search of whole traces too", async () => {
  const query = { traceql: "{} > {}", from: new Date(FIRST).toISOString(), facet: "attr.pod" };
  const facetsOf = async (filter) => (await server.api.get("facets", { ...query, ...filter })).facets;
  const all = await facetsOf({});
  assert.equal(all.service.length, 3);
  assert.deepEqual((await facetsOf({ service: "db" })).service, all.service);
  assert.deepEqual((await facetsOf({ "attr.pod": "a" }))["attr.pod"], all["attr.pod"]);
});

it("a metric counts every span", async () => {
  for (let round = 0; round < ROUNDS; ++round) {
    const [[search, select], { text, keyOf, pointOf, tolerance }] = [
      model.search(model.pick([0, 0, 1])),
      model.metric(),
    ];
    const [q, step] = [`${search} | ${text}`, model.pick([HOUR, 420_000])];
    const placeOf = (span) => `${JSON.stringify(keyOf(span) ?? "nil")} ${span.start - (span.start % step) + step}`;
    const groups = groupBy(
      traces.flatMap((spans) => select(spans).flat()),
      placeOf,
    );
    const expected = new Map([...groups].map(([place, spans]) => [place, pointOf(spans)]).filter(([, point]) => point));

    const window = { start: FIRST / 1000, end: (FIRST + 9 * HOUR) / 1000, step: step / 1000 };
    const { series } = await server.api.get("/tempo/api/metrics/query_range", { q, ...window });
    const actual = series.flatMap(({ labels, samples }) =>
      samples
        .filter(({ value }) => value !== 0)
        .map(({ timestampMs, value }) => [`${JSON.stringify(plainValue(labels[0].value))} ${timestampMs}`, value]),
    );
    assert.deepEqual({ q, places: actual.map(([place]) => place).sort() }, { q, places: [...expected.keys()].sort() });
    for (const [place, value] of actual)
      assert.ok(Math.abs(value / expected.get(place) - 1) <= tolerance, `${q} at ${place}: ${value}`);
  }
});

it("a search of thousands of traces sees each whole, with parents from other days", async () => {
  const api = server.api.as({ tenant: "many" });
  const numbers = Array.from({ length: 3000 }, (_, index) => index + 1);
  await api.send(
    numbers.map((trace) => ({ trace, name: trace % 3 ? "other" : "wanted", start: FIRST - (trace % 5) * 20 * HOUR })),
  );
  await api.send(
    numbers.flatMap((trace) => [2, 3].slice(trace % 2).map((id) => ({ trace, id, parent: 1, start: FIRST + HOUR }))),
  );
  const window = { from: new Date(FIRST + HOUR).toISOString() };
  for (const [traceql, total] of Object.entries({
    '{ name = "wanted" } > {}': 1500,
    '{ rootName = "wanted" } | count() > 2': 1000,
    "{ traceDuration > 80h }": 900,
  })) {
    for (const rollups of ["on", "off"])
      assert.equal((await api.get("facets", { traceql, rollups, ...window })).total, total, traceql);
  }
});
