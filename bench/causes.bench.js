import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds, settle, timeCalls } from "./support/measure.js";
import { asQuery, DAY, HOUR, timeRoute } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "20M spans in a day: services, the map and what differs, beside the facets";

/** The map keeps an hour once the next one is over too. */
function closedDay() {
  const to = Date.now() - (Date.now() % HOUR) - HOUR;
  return { from: to - DAY, to };
}

/** Gives the server's CPU time until then. It waits long enough that it seldom has to ask twice, which would add to that. */
async function untilKept({ api, pid }, window) {
  for (;;) {
    await sleep(45_000);
    await settle(pid);
    const seconds = cpuSeconds(pid);
    if (!(await api.get("service-map", asQuery(window))).meta.served_by.includes("raw")) return seconds;
  }
}

export async function run({ scale, report, serve }) {
  const server = await serve();
  const { api } = server;
  const window = closedDay();
  const load = await loadSpans(server, { spans: 20e6 * scale, window });
  const seconds = await untilKept(server, window);
  report.add("Ingest, with merges and edges", load.spans / seconds, "spans per CPU-second");

  const facets = await timeRoute(api, "facets", window, {}, 7);
  const lastHour = { from: window.to - HOUR, to: window.to };
  const measures = [
    ["`services`", 2, () => timeRoute(api, "services", window, {}, 7)],
    ["`breakdown` by service and name", 2, () => timeRoute(api, "breakdown", window, { by: ["service", "name"] }, 7)],
    ["The map of whole hours", 2, () => timeCalls(7, () => api.get("service-map", asQuery(window)))],
    ["The map of a ragged day", 2, () => timeRoute(api, "service-map", window, {}, 3)],
    ["`compare` for an hour", 5, () => timeRoute(api, "compare", lastHour, { focus: "min_duration=300ms" }, 7)],
  ];
  report.add("`facets`", facets);
  for (const [name, atMost, time] of measures) {
    const times = await time();
    report.add(name, times);
    report.add(name, times.p50 / facets.p50, "times the facets", { atMost });
  }
  await server.stop();
}
