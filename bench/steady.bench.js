import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds, peakMiB, resetPeakMemory, summarize, timeCalls } from "./support/measure.js";
import { closedDay, lastOf, MINUTE, pickTrace, timeOneTrace } from "./support/queries.js";
import { loadSpans, sendSpans, untilEdgesKept } from "./support/spans.js";

export const about = "a small team's server: 1M spans, then 5,000 a second in requests of 500";
export const usual = true;

const RATE = 5000;
const SECONDS = 40;

export async function run({ scale, report, serve }) {
  const server = await serve();
  const load = await loadSpans(server, { spans: 1e6 * scale, window: closedDay() });
  await untilEdgesKept(server, load.window);
  const trace = await timeOneTrace(server.api, load);
  const root = await timeCalls(200, (i) => server.api.get("spans", { trace_id: pickTrace(load, i + 201), root: true }));
  report.add("One trace, p95", trace.p95, "ms", { atMost: 20 });
  report.add("Its root alone, p95", root.p95, "ms", { atMost: 20 });

  const { to: start } = lastOf(MINUTE);
  const minute = (n) => ({ from: start + n * MINUTE, to: start + (n + 1) * MINUTE });
  const lone = [];
  while (lone.length <= 20) {
    const window = minute(lone.length + 1);
    lone.push((await sendSpans(server.url, { spans: 500, spansPerRequest: 500, window })).acknowledged.cold);
    await sleep(300);
  }
  report.add("A lone request is acknowledged, p95", summarize(lone).p95, "ms", { atMost: 100 });

  resetPeakMemory(server.pid);
  const before = cpuSeconds(server.pid);
  const sent = await sendSpans(server.url, {
    spans: RATE * SECONDS,
    spansPerRequest: 500,
    rate: RATE,
    window: minute(0),
  });
  report.add("Steady load, CPU", (100 * (cpuSeconds(server.pid) - before)) / sent.seconds, "% of a core", {
    atMost: 30,
  });
  report.add("Steady load, memory", peakMiB(server.pid), "MiB", { atMost: 600 });
  report.add("Steady load, a request is acknowledged", sent.acknowledged);
  await server.stop();
}
