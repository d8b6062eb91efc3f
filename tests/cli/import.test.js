import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { toRequest, traceId } from "../support/otlp.js";
import { toProtobuf } from "../support/protobuf.js";
import { startServer } from "../support/server.js";
import { fileOf, JAEGER_FILE, OTLP_FILE, ZIPKIN_FILE } from "./fixtures.js";

const FIXTURES = [OTLP_FILE, JAEGER_FILE, ZIPKIN_FILE];

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

const importAs = (tenant, words, options) => server.cli(["import", "--tenant", tenant, ...words], options);
const upload = (tenant, body) => server.api.as({ tenant }).request("POST", "import", { body });
const counts = ({ accepted, repeated, rejected }) => [accepted, repeated, rejected];

describe("spanfold import", () => {
  it("loads every format once, and links to a window that holds it all", async () => {
    const { code, stdout } = await importAs("all", FIXTURES);
    assert.equal(code, 0);
    assert.match(stdout, /^7 spans imported, 0 already stored, 1 rejected$/m);
    assert.match(stdout, /1 rejected: the trace id is empty/);
    assert.match(stdout, /1 skipped: metrics/);
    assert.match(stdout, /1 skipped: other logs than errors need a trace id/);
    const { from, to } = Object.fromEntries(new URL(/^Open (\S+)$/m.exec(stdout)[1]).searchParams);
    const { traces } = await server.api.as({ tenant: "all" }).get("traces", { from, to });
    assert.deepEqual(
      traces.map((trace) => `${trace.root_service} ${trace.span_count} ${trace.error_count}`),
      ["porch 3 1", "desk 2 1", "café 2 0"],
    );
    assert.deepEqual(counts(JSON.parse((await importAs("all", ["--json", ...FIXTURES])).stdout)), [0, 7, 1]);
  });

  it("stores the errors of spans and of logs as events, once", async () => {
    assert.match((await importAs("errors", FIXTURES)).stdout, /^3 error events imported, 0 already stored$/m);
    assert.match((await importAs("errors", FIXTURES)).stdout, /^0 error events imported, 3 already stored$/m);
    const { groups } = await server.api.as({ tenant: "errors" }).get("errors", { from: 0 });
    assert.deepEqual(
      groups.map(({ service, message, count }) => `${service}: ${message} ×${count}`),
      ["vane: frozen at −5° ×1", "stacks: find book ×1", "café: out of milk ×1"],
    );
  });

  it("reads gzipped protobuf from standard input", async () => {
    const input = gzipSync(toProtobuf([{ id: 1 }, { id: 2 }]));
    assert.match((await importAs("piped", ["-"], { input })).stdout, /^2 spans imported/);
  });

  it("loads one JSON document that is larger than a request may be", async () => {
    const attributes = { padding: "x".repeat(2 ** 16) };
    const spans = Array.from({ length: 1100 }, (_, i) => ({ trace: i + 1, attributes }));
    const path = fileOf(gzipSync(JSON.stringify(toRequest(spans)), { level: 1 }));
    assert.match((await importAs("large", [path])).stdout, /^1,100 spans imported/);
    const refused = await upload("large", readFileSync(path));
    assert.equal(refused.status, 413);
    assert.match(refused.body.error.message, /spanfold import FILE/);
  });

  it("keeps what precedes a cut, names each file that fails, and goes on", async () => {
    const cut = fileOf(readFileSync(OTLP_FILE).subarray(0, -400));
    const { code, stdout, stderr } = await importAs("cut", [cut, fileOf("a,b\n1,2\n"), "absent.json", JAEGER_FILE]);
    assert.equal(code, 1);
    assert.ok(stderr.includes(`${cut}: line 4, byte `), stderr);
    assert.match(stderr, /cut off.*\(1 span read before it\)\n.*not OTLP.*'a,b.*\n.*absent\.json.*No such file/);
    assert.match(stdout, /^3 spans imported/);
  });

  it("tells a gzipped file that is cut off from one that is whole", async () => {
    const { code, stderr } = await importAs("cut", [fileOf(gzipSync(readFileSync(JAEGER_FILE)).subarray(0, -4))]);
    assert.equal(code, 1);
    assert.match(stderr, /gzip or deflate data is cut off/);
  });
});

describe("POST /api/v1/import", () => {
  it("answers with the counts, the window and the one trace", async () => {
    const { body } = await upload("page", readFileSync(JAEGER_FILE));
    assert.deepEqual(counts(body), [2, 0, 0]);
    assert.deepEqual(
      [body.from, body.to, body.trace_id, body.problems],
      ["2020-01-01T13:00:00.000000000Z", "2020-01-01T13:00:00.001000001Z", traceId(0xb01), []],
    );
    const both = await upload("page", Buffer.concat([JAEGER_FILE, ZIPKIN_FILE].map((path) => readFileSync(path))));
    assert.deepEqual([...counts(both.body), both.body.trace_id], [3, 2, 0, null]);
  });

  it("stores what precedes damage, and says so", async () => {
    const { status, body } = await upload("damaged", readFileSync(JAEGER_FILE) + "\n{oops");
    assert.equal(status, 400);
    assert.match(body.error.message, /line \d+.*oops.*loaded before it: 2/);
    assert.equal((await server.api.as({ tenant: "damaged" }).get("traces/b01")).spans.length, 2);
  });
});

describe("POST /api/v2/spans", () => {
  it("takes Zipkin's spans, and puts a shared server under its client", async () => {
    const api = server.api.as({ tenant: "zipkin" });
    const send = (body, headers) => api.request("POST", "/api/v2/spans", { body, headers });
    assert.equal((await send(gzipSync(readFileSync(ZIPKIN_FILE)), { "Content-Encoding": "gzip" })).status, 202);
    assert.deepEqual(
      (await api.get("traces/c01")).spans.map((span) => `${span.depth} ${span.service} ${span.name} ${span.status}`),
      ["0 porch get /weather unset", "1 porch ask unset", "2 vane answer error"],
    );
    assert.equal((await send("{}")).status, 400);
    assert.equal((await send("\n", { "Content-Type": "application/x-protobuf" })).status, 415);
  });
});
