import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { launch, scratchFolder } from "../tests/support/server.js";
import { cpuSeconds, peakMiB, timeCalls } from "./support/measure.js";
import { asQuery, HOUR, lastOf, pickTrace } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "1M spans out to Parquet and OTLP JSON and back in: size, CPU and memory";

/** Runs a command. Gives its output, the CPU time of it and the server together, and its own peak memory. */
async function measure(server, words) {
  const before = cpuSeconds(server.pid);
  const { child, exited } = launch([...words, "--url", server.url]);
  let own;
  const watch = setInterval(() => {
    try {
      own = { seconds: cpuSeconds(child.pid), mebibytes: peakMiB(child.pid) };
    } catch {
      // It has just ended.
    }
  }, 20);
  const { code, stdout, stderr } = await exited;
  clearInterval(watch);
  assert.equal(code, 0, stderr);
  return { stdout, seconds: own.seconds + cpuSeconds(server.pid) - before, mebibytes: own.mebibytes };
}

export async function run({ scale, report, serve }) {
  const server = await serve();
  const load = await loadSpans(server, { spans: 1e6 * scale, window: lastOf(3 * HOUR) });
  const { from } = asQuery(load.window);
  const folder = scratchFolder();
  report.add("OTLP protobuf, as sent", load.bytes / load.spans, "bytes a span");

  for (const format of ["parquet", "otlp-json"]) {
    const file = join(folder, format);
    const costs = {
      export: await measure(server, ["export", "--format", format, "--output", file, "--from", from, "--to", "now+1h"]),
      import: await measure(server, ["import", "--json", "--tenant", format, file]),
    };
    assert.equal(JSON.parse(costs.import.stdout).accepted, load.spans);
    report.add(`\`${format}\`, size`, statSync(file).size / load.spans, "bytes a span");
    for (const [command, { seconds, mebibytes }] of Object.entries(costs)) {
      report.add(`\`${format}\`, ${command}`, load.spans / seconds, "spans per CPU-second");
      report.add(`\`${format}\`, ${command}: the command's memory`, mebibytes, "MiB");
    }
  }
  await server.stop();

  const duckdb = await (await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })).connect();
  const oneTrace = await timeCalls(20, async (i) => {
    const rows = await duckdb.runAndReadAll(`
      SELECT span_name, duration_nanos FROM read_parquet('${join(folder, "parquet")}')
      WHERE trace_id = unhex('${pickTrace(load, i)}') ORDER BY logical_clock`);
    assert.ok(rows.currentRowCount > 0);
  });
  report.add("One trace from the Parquet file, in DuckDB", oneTrace);
}
