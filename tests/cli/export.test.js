import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { DuckDBInstance } from "@duckdb/node-api";
import { toRequest, traceId } from "../support/otlp.js";
import { scratchFolder, startServer } from "../support/server.js";

const NOON = Date.parse("2024-03-01T12:00:00Z");
const DAY = ["--from", "2024-03-01", "--to", "2024-03-02"];

const AWKWARD = {
  text: 'a "quote", a \\, a \0 and 🙂',
  digits: "007",
  big: 2n ** 63n - 1n,
  rate: 0.1 + 0.2,
  nan: NaN,
  "not nan": "NaN",
  bytes: new Uint8Array([0, 255]),
  none: null,
  nested: { list: [1, 2.5, "x", [true]] },
};

function awkwardRequest() {
  const resource = { "process.pid": 41, ...AWKWARD };
  const request = toRequest([
    // The child's clock ran behind, so it starts before its parent.
    { id: 2, parent: 1, name: "GET", kind: "client", start: NOON - 1, resource, attributes: { "url.path": "/a/1" } },
    { id: 1, name: "root", kind: "server", start: NOON, duration: 9, resource, attributes: AWKWARD },
    {
      ...{ id: 3, parent: 2, name: "leaf", service: "stock", start: NOON + 2, status: "error", message: "no" },
      attributes: { "thread.id": 7, "process.pid": 41 },
      events: [{ name: "retry", attributes: AWKWARD }],
      links: [{ trace: 2, id: 1, attributes: AWKWARD }],
    },
    { trace: 2, id: 1, name: "wrong clock", start: NOON + 5, attributes: { logical_clock: 9 } },
    { trace: 2, id: 2, parent: 1, name: "its child", start: NOON + 6, attributes: { logical_clock: 3 } },
  ]);
  const [scoped] = request.resourceSpans[0].scopeSpans;
  scoped.scope = { name: "library", version: "1", attributes: request.resourceSpans[0].resource.attributes };
  Object.assign(scoped.spans[0], { traceState: "a=b", flags: 257 });
  return request;
}

const folder = scratchFolder();
let server, duckdb;
before(async () => {
  server = await startServer();
  duckdb = await (await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })).connect();
  await server.api.post("/v1/traces", awkwardRequest());
});
after(() => server?.stop());

const sql = async (text) => (await duckdb.runAndReadAll(text)).getRowsJson();
const column = async (text) => (await sql(text)).map((row) => row.join(" "));

async function succeed(words) {
  const { code, stdout, stderr } = await server.cli(words);
  assert.equal(code, 0, stderr);
  return stdout;
}

async function exported(format, name, words = DAY) {
  await succeed(["export", "--format", format, "--output", join(folder, name), ...words]);
  return join(folder, name);
}

describe("spanfold export", () => {
  let parquet;
  before(async () => (parquet = await exported("parquet", "day.parquet")));

  it("writes the schema's physical types", async () => {
    const described = await column(`
      SELECT name, concat(type, type_length, ' ', repetition_type, ' ' || nullif(converted_type = 'UTF8', false))
      FROM parquet_schema('${parquet}') WHERE type IS NOT NULL`);
    const expected = {
      "FIXED_LEN_BYTE_ARRAY16 REQUIRED": "trace_id",
      "FIXED_LEN_BYTE_ARRAY8 REQUIRED": "span_id",
      "FIXED_LEN_BYTE_ARRAY8 OPTIONAL": "parent_span_id",
      "BYTE_ARRAY REQUIRED true": "span_name status_message attributes_json resource_json",
      "INT32 REQUIRED": "span_kind status_code process_id",
      "INT64 REQUIRED": "start_time_nanos end_time_nanos duration_nanos logical_clock thread_id",
    };
    for (const [type, names] of Object.entries(expected)) {
      for (const name of names.split(" ")) assert.ok(described.includes(`${name} ${type}`), `${name} in ${described}`);
    }
  });

  it("sorts by trace, with parents first whatever the sender's clocks say", async () => {
    assert.deepEqual(
      await column(`SELECT span_name, logical_clock, span_kind, status_code, process_id, thread_id, duration_nanos,
                           parent_span_id IS NULL FROM '${parquet}'`),
      [
        "root 1 1 0 41 0 9000000 true",
        "GET 2 2 0 41 0 1000000 false",
        "leaf 3 0 2 41 7 1000000 false",
        "wrong clock 1 0 0 0 0 1000000 true",
        "its child 2 0 0 0 0 1000000 false",
      ],
    );
  });

  it("gives files that the DuckDB queries in the docs work on", async () => {
    const docs = readFileSync(new URL("../../docs/files.md", import.meta.url), "utf8");
    const queries = /```sql\n([^]*?);\n```/.exec(docs)[1].split(";\n");
    const ours = (query) => query.replace("spans.parquet", parquet).replace(/'[0-9a-f]{32}'/, `'${traceId(1)}'`);
    const answers = [];
    for (const query of queries) answers.push((await sql(ours(query))).length);
    assert.deepEqual(answers, [3, 1, 4, 1, 1]);
  });

  for (const format of ["parquet", "otlp-json"]) {
    it(`loses nothing on a round trip through ${format}`, async () => {
      assert.match(await succeed(["import", "--tenant", format, await exported(format, `[${format}]*`)]), /^5 spans/);
      const stored = async (tenant) => {
        const api = server.api.as({ tenant });
        const { status, text } = await api.request("GET", "export", { query: "format=rows&from=0" });
        assert.equal(status, 200, text);
        return [text, (await api.get("traces/1")).spans];
      };
      assert.deepEqual(await stored(format), await stored("default"));
    });
  }

  it("takes the spans that match, with their clocks in the whole trace, or else those traces", async () => {
    const names = async (...words) =>
      column(`SELECT span_name, logical_clock FROM '${await exported("parquet", "some.parquet", [...DAY, ...words])}'`);
    assert.deepEqual(await names("error=true"), ["leaf 3"]);
    assert.deepEqual(await names("--unit", "traces", "error=true"), ["root 1", "GET 2", "leaf 3"]);
    assert.deepEqual(await names("service=none"), []);
  });

  it("writes many traces in row groups that can be skipped", async () => {
    const spans = Array.from({ length: 40_000 }, (_, i) => ({ trace: 1 + (i >> 2), id: i + 1, start: NOON + i * 180 }));
    await server.api.as({ tenant: "many" }).send(spans);
    const path = await exported("parquet", "many.parquet", [...DAY, "--tenant", "many"]);
    assert.deepEqual(await column(`SELECT count(DISTINCT span_id), count(*) FROM '${path}'`), ["40000 40000"]);
    const [first, second] = await sql(`
      SELECT stats_min_value, stats_max_value FROM parquet_metadata('${path}')
      WHERE path_in_schema = 'start_time_nanos' ORDER BY row_group_id`);
    assert.ok(BigInt(first[1]) < BigInt(second[0]));
    assert.deepEqual(
      await column(`SELECT bloom_filter_offset > 0 FROM parquet_metadata('${path}') WHERE path_in_schema = 'trace_id'`),
      ["true", "true"],
    );
    assert.match(await succeed(["import", "--tenant", "many", path]), /^0 spans imported, 40,000 already stored/);
  });

  it("leaves nothing behind when it fails", async () => {
    const empty = scratchFolder();
    const { code, stderr } = await server.cli(["export", "--format=parquet", "--output", join(empty, "a"), "kind=odd"]);
    assert.equal(code, 1);
    assert.match(stderr, /kind must be one of/);
    assert.deepEqual(readdirSync(empty), []);
  });
});

describe("another writer's Parquet", () => {
  const ROWS = `
    SELECT unhex('0000000000000000000000000000d00d') AS trace_id, unhex(lpad(id::TEXT, 16, '0')) AS span_id,
           unhex(lpad(parent::TEXT, 16, '0')) AS parent_span_id, name AS span_name, 1 AS span_kind, 2 AS status_code,
           NULL::TEXT AS status_message, '{"n": 9007199254740993}' AS attributes_json,
           '{"service.name": "theirs"}' AS resource_json, 41 AS process_id, 7::BIGINT AS thread_id,
           clock::BIGINT AS logical_clock, 1709294400000000001 AS start_time_nanos,
           1709294400000000006 AS end_time_nanos, 5::BIGINT AS duration_nanos, [1] AS unknown
    FROM (VALUES (1, NULL, 'root', 10), (2, 1, 'late', 30), (3, 1, 'early', 20)) AS spans(id, parent, name, clock)`;

  async function written(select, options = "") {
    const path = join(scratchFolder(), "theirs.parquet");
    await sql(`COPY (SELECT ${select} FROM (${ROWS})) TO '${path}' (FORMAT parquet ${options})`);
    return path;
  }

  it("keeps its clocks, processes and threads, uploaded or imported, whatever types it chose", async () => {
    const { body } = await server.api.request("POST", "import", { body: readFileSync(await written("*")) });
    assert.deepEqual([body.accepted, body.trace_id], [3, traceId(0xd00d)]);
    const { text, body: trace } = await server.api.request("GET", "traces/d00d");
    assert.deepEqual(
      trace.spans.map((span) => [span.name, span.logical_clock, span.kind, span.status, span.duration_ns].join(" ")),
      ["root 10 server error 5", "early 20 server error 5", "late 30 server error 5"],
    );
    assert.ok(text.includes('"n":9007199254740993'));
    assert.equal((await server.api.get("spans", "from=0&service=theirs&pid=41&tid=7&trace_id=d00d")).spans.length, 3);

    const retyped = `* REPLACE (hex(trace_id)::UUID AS trace_id, hex(span_id) AS span_id, NULL AS parent_span_id,
      attributes_json::JSON AS attributes_json, make_timestamp_ns(start_time_nanos) AS start_time_nanos)`;
    assert.match(
      await succeed(["import", await written(retyped, ", COMPRESSION gzip")]),
      /^0 spans imported, 3 already/,
    );
  });

  it("names a missing column, a wrong type and a cut, and rejects only a bad row", async () => {
    const cut = join(folder, "cut.parquet");
    writeFileSync(cut, readFileSync(await written("*")).subarray(0, 500));
    const { code, stdout, stderr } = await server.cli([
      ...["import", "--tenant", "faults", await written("* EXCLUDE (span_kind)")],
      ...[await written("* REPLACE ('server' AS span_kind)"), cut],
      await written("* REPLACE (if(span_name = 'late', '{', '{}') AS attributes_json)"),
    ]);
    assert.equal(code, 1);
    assert.match(stderr, /no column `span_kind`\n.*`span_kind` must hold integers\n.*cut\.parquet: .*cut off/);
    assert.match(stdout, /^2 spans imported, 0 already stored, 1 rejected/);
  });
});
