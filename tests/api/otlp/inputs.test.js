// What real senders send, from the request to the replies. Each test has a tenant of its own.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { nanos, spanId, toRequest, traceId } from "../../support/otlp.js";
import { toProtobuf } from "../../support/protobuf.js";
import { startServer } from "../../support/server.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const START = Date.now() - 60_000;
const TIMES = { startTimeUnixNano: String(nanos(START)), endTimeUnixNano: String(nanos(START + 1)) };

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

const takes = (input, check) => it(input, () => check(server.api.asNewTenant()));

const sendRaw = (api, body, type = "json") =>
  api.request("POST", "/v1/traces", { body, headers: { "Content-Type": `application/${type}` } });
/** A request of one span with further fields, which are given as JSON text. */
const spanWith = (fields) =>
  JSON.stringify({
    resourceSpans: [{ scopeSpans: [{ spans: [{ traceId: "1", spanId: "1", ...TIMES, _: 0 }] }] }],
  }).replace('"_":0', () => fields);
const spansOf = async (api, trace = 1) => (await api.get(`traces/${traceId(trace)}`)).spans;
const pick = (rows, ...fields) => rows.map((row) => fields.map((field) => row[field]));

/** Runs `act`, and checks by how much it raises counters of /metrics. */
async function counting(expected, act) {
  const names = Object.keys(expected).map((name) =>
    name.replace(/(\w+):?(\w*)/, (_, metric, reason) => `spanfold_${metric}_total${reason && `{reason="${reason}"}`}`),
  );
  const read = () => Promise.all(names.map((name) => server.api.metric(name)));
  const earlier = await read();
  const result = await act();
  assert.deepEqual(
    (await read()).map((count, index) => count - earlier[index]),
    Object.values(expected),
    String(names),
  );
  return result;
}

describe("ids", () => {
  takes("in upper case, unpadded, of 64 bits or in base64", async (api) => {
    const id = "000000000000000000ab00000000cdef";
    const spellings = [id.toUpperCase(), id.slice(18), id.slice(16), Buffer.from(id, "hex").toString("base64")];
    await api.send(spellings.map((trace, index) => ({ trace, id: `A${index}` })));
    assert.deepEqual(pick(await spansOf(api, id), "span_id").flat(), [0xa0, 0xa1, 0xa2, 0xa3].map(spanId));
  });

  takes("of a parent that is absent, empty or all zeros", async (api) => {
    await api.send([{ id: 1 }, { id: 2, parent: "" }, { id: 3, parent: 0 }]);
    assert.equal((await api.get("facets", { root: true })).total, 3);
  });

  takes("that are empty or zero, and starts that are 0 or far ahead", async (api) => {
    const bad = [{ trace: "" }, { trace: 0 }, { id: "" }, { id: 0 }, { start: 0 }, { start: START + DAY + HOUR }];
    const counts = {
      "spans_rejected:trace_id": 2,
      "spans_rejected:span_id": 2,
      "spans_rejected:no_start": 1,
      "spans_rejected:future_start": 1,
      spans_accepted: 1,
    };
    const { partialSuccess } = await counting(counts, () => api.send([...bad, { name: "good" }]));
    assert.equal(partialSuccess.rejectedSpans, "6");
    assert.match(partialSuccess.errorMessage, /trace id.*span id.*0 or missing.*a day ahead/);
    assert.deepEqual(pick(await spansOf(api), "name"), [["good"]]);
  });

  takes("that two spans share", async (api) => {
    await api.send([{ name: "one" }, { name: "other" }]);
    await api.send([
      { trace: 2, kind: "server", service: "back" },
      { trace: 2, kind: "client", service: "front" },
    ]);
    assert.deepEqual(
      pick(await spansOf(api), "name")
        .flat()
        .sort(),
      ["one", "other"],
    );
    assert.deepEqual(pick(await spansOf(api, 2), "kind", "depth"), [
      ["client", 0],
      ["server", 1],
    ]);
  });
});

describe("trees", () => {
  takes("sent again in other batches and another encoding", async (api) => {
    await counting({ spans_accepted: 3, spans_repeated: 3 }, async () => {
      await api.send(
        [{ id: 1 }, { id: 2 }, { id: 2 }].map((span) => ({ ...span, start: START, service: "unknown_service" })),
      );
      await sendRaw(api, toProtobuf([3, 2, 1].map((id) => ({ id, start: START }))), "x-protobuf");
    });
    assert.deepEqual(pick((await api.get("traces")).traces, "span_count"), [[3]]);
    assert.equal((await api.get("facets")).total, 3);
  });

  takes("with cycles, and a link to a descendant", async (api) => {
    const spans = [
      { id: 1, links: [{ trace: 1, id: 2 }] },
      { id: 2, parent: 1 },
      { id: 3, parent: 4 },
      { id: 4, parent: 3 },
      { id: 5, parent: 5 },
    ];
    await api.send(spans);
    await api.send(spans.toReversed().map((span) => ({ ...span, trace: 2 })));
    const trace = await api.get(`traces/${traceId(1)}`);
    assert.deepEqual(
      pick(trace.spans, "span_id", "depth").sort(),
      [0, 1, 0, 1, 0].map((depth, index) => [spanId(index + 1), depth]),
    );
    assert.equal(trace.warnings.length, 2);
    assert.deepEqual(pick(await spansOf(api, 2), "span_id", "depth"), pick(trace.spans, "span_id", "depth"));
  });

  takes("whose root comes hours later", async (api) => {
    const shape = async () => {
      const [{ warnings }, { traces }] = [await api.get(`traces/${traceId(1)}`), await api.get("traces")];
      return [warnings.length, pick(traces, "has_root", "span_count")];
    };
    await api.send([{ id: 2, parent: 1 }]);
    assert.deepEqual(await shape(), [1, [[false, 1]]]);
    await api.send([{ id: 1, start: START - 5 * HOUR, duration: 6 * HOUR }]);
    assert.deepEqual(await shape(), [0, [[true, 2]]]);
  });
});

describe("times", () => {
  takes("that end before they start, or never", async (api) => {
    const request = toRequest([{ id: 1, duration: -5 }, { id: 2 }]);
    delete request.resourceSpans[0].scopeSpans[0].spans[1].endTimeUnixNano;
    await counting({ "repairs:end_time": 2 }, () => api.post("/v1/traces", request));
    assert.deepEqual(pick(await spansOf(api), "duration_ns"), [[0], [0]]);
  });

  takes("spread over 200 days, and from years ago", async (api) => {
    const ages = [...Array(200).keys(), 3000];
    await api.send(ages.map((age) => ({ trace: age + 1, start: START - age * DAY })));
    assert.equal((await api.get("facets", { from: "2000-01-01" })).total, 201);
    for (const age of [0, 29, 31, 199, 3000]) {
      const [from, to] = [0, 1].map((offset) => new Date(START - age * DAY + offset).toISOString());
      assert.deepEqual(pick((await api.get("traces", { from, to })).traces, "trace_id"), [[traceId(age + 1)]]);
    }
  });

  takes("as bare numbers", async (api) => {
    await sendRaw(api, spanWith('"name":"x"').replace(/(startTimeUnixNano":)"\d+"/, "$11700000000123456789"));
    assert.equal((await spansOf(api))[0].start, "2023-11-14T22:13:20.123456789Z");
  });
});

describe("values", () => {
  takes("of every type, with a key twice", async (api) => {
    const plain = { list: [1, "a", [true]], map: { inner: 1.5 }, empty: null, digits: "007" };
    const attributes = { ...plain, bytes: Uint8Array.of(0, 255), nan: NaN, up: Infinity, down: -Infinity };
    const request = toRequest([{ attributes: { twice: 1, ...attributes, again: 2 } }]);
    const sent = JSON.stringify(request).replace("again", "twice");
    await counting({ "repairs:repeated_key": 1 }, () => sendRaw(api, sent));
    const expected = { ...plain, bytes: "AP8=", nan: "NaN", up: "Infinity", down: "-Infinity", twice: 2 };
    assert.deepEqual((await spansOf(api))[0].attributes, expected);
  });

  takes("that a double can't hold", async (api) => {
    const integers = [2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)];
    const request = JSON.stringify(toRequest([{ attributes: { ...integers } }]));
    await sendRaw(api, request.replace(`"${integers[0]}"`, integers[0]));
    const { text } = await api.request("GET", `traces/${traceId(1)}`);
    for (const [key, integer] of integers.entries()) {
      assert.ok(text.includes(`"${key}":${integer}`), text);
      assert.equal((await api.get("facets", { [`attr.${key}`]: integer })).total, 1);
    }
  });

  takes("that aren't Unicode", async (api) => {
    await counting({ "repairs:invalid_text": 2 }, async () => {
      await sendRaw(api, spanWith(String.raw`"name":"cut \ud83d"`));
      await sendRaw(api, toProtobuf([{ id: 2, name: Buffer.from("cut \xff", "latin1") }]), "x-protobuf");
    });
    assert.deepEqual((await api.get("facets")).facets.name, [{ value: "cut \ufffd", count: 2 }]);
  });

  takes("that mean something in SQL or HTML", async (api) => {
    const texts = ["a\0b", `'"`, "back\\slash\\", "100%", "a_b", "<script>", "{tenant:String}", "\t\n"];
    await api.send([...texts, "axb", "1000"].map((name, index) => ({ trace: index + 1, name, attributes: { name } })));
    for (const text of texts) {
      for (const key of ["name", "name~", "attr.name"]) {
        assert.deepEqual(pick((await api.get("spans", { [key]: text })).spans, "name"), [[text]], key);
      }
    }
  });

  takes("under old and new HTTP names", async (api) => {
    const old = { "http.method": "GET", "http.status_code": 200 };
    const current = { "http.request.method": "GET", "http.response.status_code": 200 };
    const both = { ...current, "http.method": "PUT", "http.status_code": 404 };
    await api.send([old, current, both].map((attributes, index) => ({ id: index + 1, attributes })));
    const { method, http_status } = (await api.get("facets")).facets;
    assert.deepEqual([method, http_status], [[{ value: "GET", count: 3 }], [{ value: "200", count: 3 }]]);
  });

  takes("nested too deep", async (api) => {
    const nested = (depth) =>
      spanWith(
        `"attributes":[{"key":"deep","value":${'{"arrayValue":{"values":['.repeat(depth)}${"]}}".repeat(depth)}}]`,
      );
    assert.equal((await sendRaw(api, nested(64))).status, 200);
    assert.equal((await spansOf(api))[0].attributes.deep.flat(62).length, 1);
    for (const depth of [65, 100_000]) {
      const withNeighbour = nested(depth).replace(
        '"spans":[',
        `"spans":[${JSON.stringify({ traceId: "2", spanId: spanId(depth), ...TIMES })},`,
      );
      const { partialSuccess } = (await sendRaw(api, withNeighbour)).body;
      assert.equal(partialSuccess.rejectedSpans, "1");
      assert.match(partialSuccess.errorMessage, /over 64 deep/);
    }
    assert.equal((await spansOf(api, 2)).length, 2);
  });

  takes("whose errors would copy its attributes without end", async (api) => {
    const events = Array(300).fill({ name: "exception" });
    const { partialSuccess } = await api.send([{ id: 1, attributes: { sql: "x".repeat(1e6) }, events }, { id: 2 }]);
    assert.equal(partialSuccess.rejectedSpans, "1");
    assert.deepEqual(pick(await spansOf(api), "span_id"), [[spanId(2)]]);
  });

  takes("from a wrong clock, with a word on where they went", async (api) => {
    const { partialSuccess } = await api.send([{ start: 5000 }, { trace: 2, start: Date.now() + 23 * HOUR }]);
    assert.equal(partialSuccess.rejectedSpans, "0");
    assert.match(partialSuccess.errorMessage, /^1 misdated: .*still to come.*; 1 misdated: .*from=1970-01-01/);
    const { stderr } = await server.cli(["traces", "--tenant", api.tenant]);
    assert.match(stderr, /stored spans start from 1970-01-01 00:00:05 to 20/);
  });
});

describe("requests", () => {
  takes("in Tempo's wrapper, with snake_case keys and enum names", async (api) => {
    const span = { trace_id: "1", span_id: "1", kind: "SPAN_KIND_CLIENT", status: { code: "STATUS_CODE_ERROR" } };
    const times = { start_time_unix_nano: TIMES.startTimeUnixNano, end_time_unix_nano: TIMES.endTimeUnixNano };
    await api.post("/v1/traces", { batches: [{ scope_spans: [{ spans: [{ ...span, ...times }] }] }] });
    assert.deepEqual(pick(await spansOf(api), "kind", "status", "duration_ns"), [["client", "error", 1e6]]);
  });

  takes("with no resource, kind or status, and unknown fields", async (api) => {
    await sendRaw(api, spanWith('"novelty":{"of":[2030]}'));
    assert.deepEqual(pick(await spansOf(api), "service", "kind", "status"), [["unknown_service", "internal", "unset"]]);
  });
});
