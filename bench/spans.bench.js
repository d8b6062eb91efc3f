import assert from "node:assert/strict";
import { diskBytes, peakMiB, timeCalls } from "./support/measure.js";
import { asQuery, DAY, lastOf, loadSpans, pickTrace, ragged } from "./support/spans.js";

export const about = "20M spans in a day: ingest, disk, and the main queries with and without rollups";
export const usual = true;

export async function run({ scale, report, serve }) {
  const server = await serve();
  const load = await loadSpans(server, { spans: 20e6 * scale, window: lastOf(DAY) });
  report.add("Ingest, merges included", load.spans / load.cpuSeconds, "spans per CPU-second", { atLeast: 50_000 });
  report.add("Ingest, with the sender on the same cores", load.spans / load.seconds, "spans a second");
  report.add("OTLP", load.bytes / load.spans, "bytes a span");
  report.add("Disk", diskBytes(server.data) / load.spans, "bytes a span", { atMost: 50 });
  report.add("Memory at the peak", peakMiB(server.pid), "MiB");

  const ask = (route, i, query) => server.api.get(route, { ...asQuery(ragged(load.window, i)), ...query });
  for (const route of ["traces", "facets", "timeseries"]) {
    const answers = [];
    const fast = await timeCalls(20, async (i) => answers.push(await ask(route, i)));
    const plain = await timeCalls(2, async (i) => {
      assert.deepEqual({ ...(await ask(route, i, { rollups: "off" })), meta: null }, { ...answers[i], meta: null });
    });
    report.add(`\`${route}\``, fast);
    report.add(`\`${route}\` with \`rollups=off\``, plain);
    report.add(`\`${route}\`, gain from rollups`, plain.p50 / fast.p50, "times", { atLeast: 30 });
  }

  const trace = await timeCalls(200, (i) => server.api.get(`traces/${pickTrace(load, i)}`));
  const root = await timeCalls(200, (i) => server.api.get("spans", { trace_id: pickTrace(load, i + 201), root: true }));
  report.add("One trace", trace);
  report.add("Its root alone", root);
  await server.stop();
}
