// Numbers, arrays and attributes in filters, facets and breakdowns.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { spanId, traceId } from "../../support/otlp.js";
import { startServer, until } from "../../support/server.js";

const LONG = 2n ** 60n;
const SIZES = { int: 1000, double: 999.5, text: "1e3", word: "large", array: [1000], truth: true, long: LONG + 1n };
const HEADERS = { one: ["r-41"], two: ["r-40", "r-41"], longer: ["r-410"], plain: "r-41", empty: "" };

let server;
let api;
const cli = (...words) => server.cli(words);

before(async () => {
  server = await startServer();
  api = server.api;
  // Each fails in its own way, so that it is an error group too.
  const failed = (name, attributes) => ({ name, status: "error", attributes: { ...attributes, "error.type": name } });
  const spans = [
    ...Object.entries(SIZES).map(([name, size]) => failed(name, { size })),
    ...Object.entries(HEADERS).map(([name, header]) => failed(name, { header })),
  ];
  await api.send(spans.map((span, i) => ({ ...span, trace: i + 1, service: "values" })));
  const checkout = { service: "checkout", parent: 1, kind: "server" };
  await api.send([
    { trace: 101, service: "web", duration: 9000, attributes: { "http.status_code": 200 } },
    { ...checkout, trace: 101, id: 2, duration: 100, resource: { pod: "a" } },
    { trace: 102, service: "web", duration: 800, attributes: { "http.status_code": 404 } },
    { ...checkout, trace: 102, id: 2, duration: 700, resource: { pod: "b" }, status: "error" },
    { ...checkout, trace: 102, id: 3, duration: 300, resource: { pod: "b" }, kind: "client" },
  ]);
});
after(() => server.stop());

test("numbers and arrays mean the same for spans and errors, in a URL and a terminal", async () => {
  for (const [filters, expected] of [
    [["attr.size>=1000"], "int long text"],
    [["attr.size>1000"], "long"],
    [["attr.size<1000"], "double"],
    [["attr.size>999.25", "attr.size<=1000"], "double int text"],
    [[`attr.size>${LONG}`], "long"],
    [["attr.size=1000"], "array int"],
    [["attr.header=r-41"], "one plain two"],
    [["attr.header!=r-41", "attr.header~=r"], "longer"],
    [["attr.header="], "empty"],
  ]) {
    const names = (rows, field) =>
      rows
        .map((row) => row[field])
        .sort()
        .join(" ");
    assert.equal(names((await api.get("spans", filters.join("&"))).spans, "name"), expected, filters.join(" "));
    assert.equal(names(JSON.parse((await cli("errors", "--json", ...filters)).stdout).groups, "type"), expected);
  }
  assert.equal((await api.get("facets", "http_status>=400")).total, 1);
  assert.equal((await api.get("facets", "duration>700ms")).total, 2);
  assert.equal((await api.get("facets", "entry=true&service=checkout")).total, 2);
});

test("a comparison that makes no sense is refused", async () => {
  for (const [query, cause] of [
    ["attr.size>large", /with a number/],
    ["service>=5", /no numbers/],
    ["duration>5", /unit/],
  ]) {
    const { status, body } = await api.request("GET", "spans", { query });
    assert.equal(status, 400);
    assert.match(body.error.message, cause);
  }
});

test("span_duration ranks by the service's own spans", async () => {
  const { traces } = await api.get("traces", { service: "checkout", sort: "span_duration" });
  assert.deepEqual(
    traces.map((trace) => [trace.trace_id, trace.span_id, trace.span_duration_ns]),
    [
      [traceId(102), spanId(2), 700e6],
      [traceId(101), spanId(2), 100e6],
    ],
  );
  assert.match(
    (await cli("traces", "--sort", "span_duration", "service=checkout")).stdout,
    /LONGEST MATCH\n.* 700ms\n/,
  );
});

test("any attribute is a facet, a series and a key to break down by", async () => {
  const { facets, total } = await api.get("facets", { facet: "attr.pod", "attr.pod": "a" });
  assert.deepEqual(
    [total, facets["attr.pod"]],
    [
      1,
      [
        { value: "b", count: 2 },
        { value: "a", count: 1 },
      ],
    ],
  );
  const { series } = await api.get("timeseries", { group_by: "attr.pod" });
  assert.deepEqual(
    series.map(({ value }) => value),
    ["b", "a"],
  );

  const query = { by: ["service", "attr.pod"], "service!": "values", sort: "total", limit: 2 };
  const { rows, distinct } = await api.get("breakdown", query);
  assert.deepEqual(
    rows.map((row) => [row.values, row.count, row.errors, row.total_ns]),
    [
      [["web", null], 2, 0, 9800e6],
      [["checkout", "b"], 2, 1, 1000e6],
    ],
  );
  assert.deepEqual([distinct, rows[1].p95_ns], [3, 700e6]);
  assert.match((await cli("breakdown", "--by", "attr.pod", "service=checkout")).stdout, /2 +1 +1s .* b\n/);
  for (const by of [[], ["min_duration"], ["service", "name", "kind", "env"]]) {
    assert.equal((await api.request("GET", "breakdown", { query: { by } })).status, 400);
  }
});

test("a scan's progress shows to its own tenant alone", async () => {
  const busy = api.as({ tenant: "o'busy" });
  await busy.send(Array.from({ length: 20_000 }, (_, i) => ({ trace: i + 1, attributes: { n: String(i).repeat(9) } })));
  let scanning = true;
  const slowly = { "attr.n~": Array.from({ length: 50 }, () => "é"), by: "attr.n", "attr.n!": "" };
  const scans = (async () => {
    while (scanning) await busy.get("breakdown", slowly);
  })();
  try {
    await until(async () => {
      assert.equal((await api.get("progress")).rows_to_read, 0);
      return (await busy.get("progress")).rows_to_read > 0;
    });
  } finally {
    scanning = false;
    await scans;
  }
});
