import assert from "node:assert/strict";
import { measureFilters } from "./support/filters.js";
import { diskBytes, peakMiB, timeCalls } from "./support/measure.js";
import { ask, DAY, HOUR, lastOf, timeOneTrace, timeRoute } from "./support/queries.js";
import { loadSpans, sendSpans } from "./support/spans.js";

export const about =
  "20M spans in a day: ingest, disk, queries with and without rollups, under filters, and during ingest";
export const usual = true;

const ROUTES = ["traces", "facets", "timeseries"];

async function compareWithPlain({ api }, window, route, report) {
  const answers = [];
  const fast = await timeCalls(20, async (i) => answers.push(await ask(api, route, window, i)));
  const plain = await timeCalls(2, async (i) => {
    const answer = await ask(api, route, window, i, { rollups: "off" });
    assert.deepEqual({ ...answer, meta: null }, { ...answers[i], meta: null });
  });
  report.add(`\`${route}\``, fast);
  report.compare(`\`${route}\``, fast, "`rollups=off`", plain, route === "timeseries" ? undefined : 30);
  return fast;
}

export async function run({ scale, report, serve }) {
  const server = await serve();
  const window = lastOf(DAY);
  const load = await loadSpans(server, { spans: 20e6 * scale, window });
  const peakRate = load.spans / load.seconds;
  report.add("Ingest, merges included", load.spans / load.cpuSeconds, "spans per CPU-second", { atLeast: 50_000 });
  report.add("Ingest, with the sender on the same cores", peakRate, "spans a second");
  report.add("OTLP", load.bytes / load.spans, "bytes a span");
  report.add("Disk", diskBytes(server.data) / load.spans, "bytes a span", { atMost: 50 });
  report.add("Memory at the peak", peakMiB(server.pid), "MiB");

  const idle = {};
  for (const route of ROUTES) idle[route] = await compareWithPlain(server, window, route, report);
  const trace = await timeOneTrace(server.api, load);
  report.add("One trace", trace);
  report.add("One trace, p95", trace.p95, "ms", { atMost: 20 });

  await measureFilters(server, window, report);

  const later = { from: window.to, to: window.to + HOUR };
  const sending = sendSpans(server.url, { spans: 15 * peakRate, window: later, rate: peakRate / 2 });
  for (const route of ROUTES) {
    const busy = await timeRoute(server.api, route, window, {}, 40);
    report.add(`\`${route}\` during ingest at half the peak, p95`, busy.p95 / idle[route].p95, "times as long", {
      atMost: 3,
    });
  }
  await sending;
  await server.stop();
}
