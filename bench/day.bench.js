import { fillLayouts, PLAIN, ROLLED_UP } from "./layouts/layouts.js";
import { peakMiB, resetPeakMemory, summarize } from "./support/measure.js";
import { ask, DAY, lastOf, timeRoute } from "./support/queries.js";
import { IN_BULK, loadSpans, mergeClosedDays } from "./support/spans.js";

export const about = "the list over a day of 62M spans, beside the Collector's layout (a) and the usual rollups (b)";

/** The commonest and the rarest value of each facet. */
function facetFilters({ facets }) {
  return Object.entries(facets).flatMap(([key, values]) =>
    [...new Set([values[0], values.at(-1)])].map(({ value }) => ({ [key]: value })),
  );
}

async function timeLaterPages(api, window, query) {
  const times = [];
  for (let i = 0; i < 3; ++i) {
    let { next_cursor: cursor } = await ask(api, "traces", window, i, query);
    for (let page = 2; page <= 10 && cursor; ++page) {
      const began = performance.now();
      cursor = (await ask(api, "traces", window, i, { ...query, cursor })).next_cursor;
      times.push(performance.now() - began);
    }
  }
  return summarize(times);
}

/** Reports the filter on which `time` is longest, against the plain list. */
async function reportWorst(report, what, filters, list, time) {
  let worst = { p50: 0 };
  for (const filter of filters) {
    const times = await time(filter);
    if (times.p50 > worst.p50) worst = { ...times, filter };
  }
  report.add(`${what}, at worst (\`${Object.entries(worst.filter).flat().join("=")}\`)`, worst);
  report.add(`${what}, against the plain list`, worst.p50 / list.p50, "times as long", { atMost: 3 });
}

export async function run({ scale, report, serve }) {
  const server = await serve();
  const { api } = server;
  const window = lastOf(DAY);
  await loadSpans(server, { spans: 62e6 * scale, window, ...IN_BULK });
  await mergeClosedDays(server);

  const list = await timeRoute(api, "traces", window);
  report.add("The list", list);
  const filters = facetFilters(await ask(api, "facets", window, 0, { facet_limit: 10_000 }));
  await reportWorst(report, "A facet filter", filters, list, (filter) => timeRoute(api, "traces", window, filter, 5));
  await reportWorst(report, "Pages 2 to 10", [{}, ...filters], list, (filter) => timeLaterPages(api, window, filter));
  resetPeakMemory(server.pid);
  const slowest = await timeRoute(api, "traces", window, { sort: "duration" }, 5);
  report.add("Slowest first", slowest);
  report.add("Slowest first, memory", peakMiB(server.pid), "MiB", { atMost: 2048 });
  await server.stop();

  const time = await fillLayouts(server, window, { withShapes: false });
  report.compare("The list", list, "(a)", await time(1, PLAIN.list), 200);
  report.compare("The list", list, "(b)", await time(20, ROLLED_UP.list), 1);
  report.compare("Slowest first", slowest, "(a)", await time(1, PLAIN.slowest), 10);
}
