// The requests of Grafana's Tempo data source and of Traces Drilldown, and what they read in the replies.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { spanId, toRequest, traceId } from "../../support/otlp.js";
import { field } from "../../support/protobuf.js";
import { startServer } from "../../support/server.js";
import { plainLabels } from "./replies.js";

const MINUTE = 60_000;
const BEGAN = Date.now() - (Date.now() % (10 * MINUTE)) - 60 * MINUTE;
const WINDOW = { start: BEGAN / 1000, end: BEGAN / 1000 + 600 };

const thrown = { name: "exception", attributes: { "exception.type": "Timeout", "exception.message": "too slow" } };
const order = (trace, { failed = false, took = 100 } = {}) =>
  [
    {
      id: 1,
      service: "shop",
      name: "POST /orders",
      kind: "server",
      duration: took,
      attributes: { "http.status": failed ? 500 : 200, tags: ["new", "web"] },
    },
    {
      id: 2,
      parent: 1,
      service: "shop",
      name: "pay",
      kind: "client",
      duration: 60,
      links: [{ trace: 9, id: 8, attributes: { why: "retry" } }],
    },
    {
      id: 3,
      parent: 2,
      service: "bank",
      name: "charge",
      kind: "server",
      duration: 50,
      events: failed ? [thrown] : [],
      resource: { "app.kubernetes.io/name": "ledger" },
    },
  ].map((span) => ({
    ...span,
    trace,
    start: BEGAN + trace * MINUTE + span.id,
    status: failed && span.id !== 2 ? "error" : "unset",
  }));

let server;
before(async () => {
  server = await startServer();
  const request = toRequest([order(1), order(2, { failed: true, took: 3000 }), order(3)].flat());
  for (const { scopeSpans } of request.resourceSpans)
    scopeSpans[0].scope = { name: "http", version: "2", attributes: [{ key: "auto", value: { boolValue: true } }] };
  await server.api.post("/v1/traces", request);
});
after(() => server?.stop());

const tempo = (path, query) => server.api.get(`/tempo/api/${path}`, query);
const search = async (q, more) => (await tempo("search", { q, limit: 20, spss: 10, ...WINDOW, ...more })).traces;
const numbersOf = (traces) => traces.map(({ traceID }) => parseInt(traceID, 16));
const range = async (q, more) => (await tempo("metrics/query_range", { q, ...WINDOW, step: "1m", ...more })).series;
const totals = (series) =>
  series.map(({ labels, samples }) => [plainLabels(labels), samples.reduce((sum, { value }) => sum + value, 0)]);

describe("the data source", () => {
  it("passes its health check", async () => {
    assert.equal(await tempo("echo"), "echo");
    assert.match((await tempo("status/buildinfo")).version, /^\d+\.\d+\.\d+$/);
  });

  it("searches, newest first, with the fields that the query names", async () => {
    assert.deepEqual(numbersOf(await search("{}", { limit: 2 })), [3, 2]);
    const start = BigInt(BEGAN + 2 * MINUTE + 1) * 1_000_000n;
    const attributes = [{ key: "http.status", value: { intValue: "500" } }];
    const spanSet = {
      matched: 1,
      spans: [
        {
          spanID: spanId(1),
          name: "POST /orders",
          startTimeUnixNano: String(start),
          durationNanos: "3000000000",
          attributes,
        },
      ],
    };
    assert.deepEqual(await search("{span.http.status>=500 && traceDuration>1s}"), [
      {
        ...{
          traceID: traceId(2),
          rootServiceName: "shop",
          rootTraceName: "POST /orders",
          startTimeUnixNano: String(start),
          durationMs: 3000,
        },
        ...{
          spanSet,
          spanSets: [spanSet],
          serviceStats: { bank: { spanCount: 1, errorCount: 1 }, shop: { spanCount: 2, errorCount: 1 } },
        },
      },
    ]);
  });

  it("cuts each set at spss, and names its group and its aggregate", async () => {
    const [{ spanSets }] = await search("{} | by(resource.service.name) | count() > 1", { spss: 1 });
    assert.deepEqual(
      spanSets.map(({ matched, spans, attributes }) => [matched, spans.length, plainLabels(attributes)]),
      [[2, 1, { "by(resource.service.name)": "shop", "count()": 2 }]],
    );
  });

  it("finds spans by their ids, links and instrumentation", async () => {
    for (const [q, expected] of Object.entries({
      '{trace:id="2" && span:id="03" && span:parentID!="1"}': [2],
      '{link:traceID="9" && link:spanID="8" && link.why=~"re.*"}': [3, 2, 1],
      '{link:traceID="8"}': [],
      '{instrumentation:name="http" && instrumentation:version>"1" && instrumentation.auto && event:timeSinceStart<1s}':
        [2],
      "{!instrumentation.auto || kind=unspecified}": [],
    })) {
      assert.deepEqual([q, numbersOf(await search(q))], [q, expected]);
    }
  });

  it("takes the search by tags of its older versions", async () => {
    const found = async (query) => numbersOf((await tempo("search", query)).traces);
    assert.deepEqual(await found({ tags: 'service.name=BAN name="T /ord" http.status=500' }), [2]);
    assert.deepEqual(await found({ maxDuration: "1s" }), [3, 1]);
  });

  it("opens a trace as protobuf, whatever window it guesses", async () => {
    const bytesAt = async (path) => {
      const reply = await fetch(`${server.url}/tempo/api/${path}?start=1&end=2`, {
        headers: { Accept: "application/protobuf" },
      });
      assert.equal(reply.headers.get("Content-Type"), "application/protobuf");
      return Buffer.from(await reply.arrayBuffer());
    };
    const [bare, wrapped] = [await bytesAt("traces/2"), await bytesAt("v2/traces/2")];
    assert.deepEqual(wrapped, field(1, bare));
    const copy = server.api.as({ tenant: "copy" });
    await copy.request("POST", "/v1/traces", { body: bare, headers: { "Content-Type": "application/x-protobuf" } });
    assert.deepEqual((await copy.get("traces/2")).spans, (await server.api.get("traces/2")).spans);
    assert.equal((await server.api.request("GET", "/tempo/api/v2/traces/77")).status, 404);
  });

  it("gives a trace as protobuf's JSON", async () => {
    const { batches } = await tempo("traces/2");
    assert.deepEqual((await tempo("v2/traces/2")).trace.resourceSpans, batches);
    const [root, child] = batches[0].scopeSpans[0].spans;
    assert.deepEqual(
      [root.spanId, root.kind, root.status.code],
      ["AAAAAAAAAAE=", "SPAN_KIND_SERVER", "STATUS_CODE_ERROR"],
    );
    assert.deepEqual([child.parentSpanId, child.links[0].traceId], [root.spanId, "AAAAAAAAAAAAAAAAAAAACQ=="]);
  });

  it("lists tags by scope, with or without a window", async () => {
    for (const query of [{ limit: 5000 }, WINDOW]) {
      const { intrinsic, ...others } = Object.fromEntries(
        (await tempo("v2/search/tags", query)).scopes.map(({ name, tags }) => [name, tags]),
      );
      assert.ok(intrinsic.includes("trace:rootService"));
      assert.deepEqual(others, {
        event: ["exception.message", "exception.type"],
        instrumentation: ["auto"],
        link: ["why"],
        resource: ["app.kubernetes.io/name", "service.name"],
        span: ["http.status", "tags"],
      });
    }
    assert.deepEqual((await tempo("search/tags", { scope: "span" })).tagNames, ["http.status", "tags"]);
  });

  it("lists a tag's values with their types, for the query as far as it is typed", async () => {
    for (const [tag, q, expected] of [
      ["span.http.status", "{}", ["int 200", "int 500"]],
      [".tags", "", ["string new", "string web"]],
      ["name", '{resource.service.name="bank" && name=}', ["string charge"]],
      ["resource.app.kubernetes.io/name", "{ oops", ["string ledger"]],
      ['resource."service.name"', "{kind=client}", ["string shop"]],
      ["event.exception.type", "", ["string Timeout"]],
      ["rootName", "", ["string POST /orders"]],
      ["status", "", ["keyword unset", "keyword ok", "keyword error"]],
    ]) {
      const { tagValues } = await tempo(`v2/search/tag/${tag}/values`, { q, limit: 5000 });
      assert.deepEqual([tag, tagValues.map(({ type, value }) => `${type} ${value}`)], [tag, expected]);
    }
    assert.deepEqual((await tempo("search/tag/service.name/values")).tagValues, ["shop", "bank"]);
  });

  it("draws a metric, with each point at the end of its step, and exemplars", async () => {
    const [{ labels, samples, exemplars }] = await range("{status=error} | max_over_time(duration)", { exemplars: 5 });
    assert.deepEqual(plainLabels(labels), { __name__: "max_over_time" });
    assert.deepEqual(samples, [{ timestampMs: String(BEGAN + 3 * MINUTE), value: 3 }]);
    assert.deepEqual(
      exemplars.map(({ labels, value }) => [plainLabels(labels), value]),
      [[{ "trace:id": traceId(2) }, 3]],
    );
    assert.deepEqual((await range("{} | rate() with (exemplars=false)"))[0].exemplars, []);
  });

  it("asks for one value over the window", async () => {
    const { series } = await tempo("metrics/query", { q: "{} | rate() by (kind) | topk(1)", ...WINDOW, step: "1m" });
    assert.deepEqual(series, [{ labels: [{ key: "kind", value: { stringValue: "server" } }], value: 6 / 600 }]);
  });

  it("keeps series apart whose names have the same 64-bit SipHash", async () => {
    const names = ["bimlolfekdbcamff", "mgniinocjjmacpmp"];
    const api = server.api.as({ tenant: "alike" });
    await api.post("/v1/traces", toRequest(names.map((name, i) => ({ trace: 1, id: i + 1, name, start: BEGAN }))));
    for (const metric of ["count_over_time()", "max_over_time(duration)"]) {
      const query = { q: `{} | ${metric} by (name)`, ...WINDOW };
      const { series } = await api.get("/tempo/api/metrics/query", query);
      assert.deepEqual(
        series.map(({ labels }) => plainLabels(labels).name),
        names,
      );
    }
  });

  it("combines metrics", async () => {
    const byService = (filter) => `(${filter} | count_over_time() by (resource.service.name))`;
    const [bank, shop] = ["bank", "shop"].map((name) => ({ "resource.service.name": name }));
    assert.deepEqual(totals(await range(`100 * ${byService("{status=error}")} / ${byService("{}")}`)), [
      [bank, 100],
      [shop, 50],
    ]);
    assert.deepEqual(totals(await range(`({} | count_over_time()) - ${byService("{}")} > 1`)), [[bank, 6]]);
    assert.deepEqual(totals(await range("{} | max_over_time(duration) by (name) | bottomk(2) >= 2 * 30ms")), [
      [{ name: "pay" }, 0.18],
    ]);
  });

  it("is told what is wrong, and where", async () => {
    for (const [path, query, message] of [
      ["search", { q: "{ status = }" }, /column 12: expected a field or a value/],
      ["search", { q: "{} | rate()" }, /column 4: a metric is not supported here/],
      ["search", { start: 5, end: 4 }, /start must be before end/],
      ["metrics/query_range", { q: "{}" }, /column 3: expected a metric/],
      ["metrics/query_range", { q: "{} | rate()", step: "1ms" }, /the limit is 20000/],
      ["v2/search/tags", { scope: "spans" }, /scope must be one of/],
    ]) {
      const { status, text } = await server.api.request("GET", `/tempo/api/${path}`, { query });
      assert.equal(status, 400);
      assert.match(text, message);
    }
  });
});

describe("Traces Drilldown", () => {
  const ROOTS = "nestedSetParent<0 && true";

  it("draws rate, errors and duration, from rollups", async () => {
    assert.deepEqual(totals(await range(`{${ROOTS}} | rate()  with(sample=true)`)), [[{ __name__: "rate" }, 3 / 60]]);
    const errors = await range(
      `{${ROOTS} && status=error && resource.service.name != nil} | rate() by(resource.service.name)`,
    );
    assert.deepEqual(totals(errors), [[{ "resource.service.name": "shop" }, 1 / 60]]);
    assert.deepEqual(totals(await range(`{${ROOTS}} | quantile_over_time(duration, 0.5,0.9) `)), [
      [{ p: 0.5 }, 3.2],
      [{ p: 0.9 }, 3.2],
    ]);
    const histogram = await range(`{${ROOTS}} | histogram_over_time(duration) with(sample=true)`);
    assert.deepEqual(totals(histogram), [
      [{ __bucket: 2 ** 27 / 1e9 }, 2],
      [{ __bucket: 2 ** 32 / 1e9 }, 1],
    ]);

    const { meta } = await server.api.get("traceql/metrics", {
      traceql: `{${ROOTS}} | rate() with(exemplars=0)`,
      step: "5m",
      from: WINDOW.start,
      to: WINDOW.end,
    });
    assert.ok(!meta.served_by.includes("raw"), String(meta.served_by));
  });

  it("gets a series of zeros where nothing matches", async () => {
    const [{ samples }] = await range('{name="none"} | rate()');
    assert.deepEqual(
      samples.map(({ value }) => value),
      Array(11).fill(0),
    );
  });

  it("compares a selection with the rest", async () => {
    const of = async (field, selection) => {
      const all = totals(await range(`{true && true} | compare(${selection})`, { step: "600s" }));
      return all
        .filter(([labels]) => field in labels)
        .map(([labels, count]) => `${labels.__meta_type} ${labels[field]} ${count}`);
    };
    assert.deepEqual(await of("span.http.status", "{status = error}"), [
      "baseline_total nil 2",
      "baseline 200 2",
      "selection_total nil 1",
      "selection 500 1",
    ]);
    assert.deepEqual(await of("event.exception.type", "{duration >= 0ms}, 10"), [
      "selection_total nil 1",
      "selection Timeout 1",
    ]);
    const lastMinute = [3, 4].map((minutes) => BigInt(BEGAN + minutes * MINUTE) * 1_000_000n);
    assert.deepEqual(await of("resource.service.name", `{}, 1, ${lastMinute.join(", ")}`), [
      "baseline_total nil 6",
      "baseline shop 4",
      "selection_total nil 3",
      "selection shop 2",
    ]);
  });

  it("builds its tree of services from nested sets", async () => {
    const roots = `{${ROOTS} && status = error}`;
    const [{ spanSets }] = await search(
      `(${roots} &>> { status = error }) || (${roots}) | select(status, resource.service.name, name, nestedSetParent, nestedSetLeft, nestedSetRight)`,
    );
    assert.deepEqual(
      spanSets[0].spans.map(({ name, attributes }) => ({ name, ...plainLabels(attributes) })),
      [
        {
          name: "POST /orders",
          status: "error",
          "service.name": "shop",
          nestedSetParent: -1,
          nestedSetLeft: 1,
          nestedSetRight: 6,
        },
        {
          name: "charge",
          status: "error",
          "service.name": "bank",
          nestedSetParent: 2,
          nestedSetLeft: 3,
          nestedSetRight: 4,
        },
      ],
    );
  });

  it("lists exceptions", async () => {
    const [{ spanSet }] = await search(
      "{kind=server && status = error} | select(resource.service.name, event.exception.message,event.exception.stacktrace,event.exception.type) with(most_recent=true)",
    );
    assert.deepEqual(plainLabels(spanSet.spans[1].attributes), {
      kind: "server",
      status: "error",
      "service.name": "bank",
      ...thrown.attributes,
    });
  });
});

it("the native route clips its buckets to the window", async () => {
  const query = { traceql: "{} | rate()", step: "2m", from: WINDOW.start + 90, to: WINDOW.start + 150, kind: "server" };
  const { times, series } = await server.api.get("traceql/metrics", query);
  assert.deepEqual(
    [times.map(Date.parse), series[0].values],
    [
      [BEGAN, BEGAN + 2 * MINUTE],
      [0, 2 / 30],
    ],
  );
});

describe("the terminal", () => {
  const printed = async (...words) => {
    const { code, stdout, stderr } = await server.cli(words);
    assert.equal(code, 0, stderr);
    return stdout;
  };

  it("takes a query where it takes a filter, and works out a metric", async () => {
    assert.match(await printed("facets", "--from", "now-2h", "{ name = `pay` } > {}", "error=true"), /^1 spans/);
    assert.match(
      await printed("metrics", "--from", "now-2h", "{ status = error } | max_over_time(duration) by (name)"),
      /50ms +name="charge"/,
    );
    assert.match(
      await printed("trace", "2", "--traceql", "{} > { status = error }"),
      /^ {2}POST.*\n {4}pay.*\n\* +charge/m,
    );
    assert.equal((await server.cli(["traces", "{ name = }"])).code, 2);
  });
});
