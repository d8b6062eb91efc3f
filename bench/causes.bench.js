import { timeCalls } from "./support/measure.js";
import { asQuery, closedDay, HOUR, timeRoute } from "./support/queries.js";
import { loadSpans, untilEdgesKept } from "./support/spans.js";

export const about = "20M spans in a day: services, the map and what differs, beside the facets";

export async function run({ scale, report, serve }) {
  const server = await serve();
  const { api } = server;
  const window = closedDay();
  const load = await loadSpans(server, { spans: 20e6 * scale, window });
  const seconds = await untilEdgesKept(server, window);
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
