import { fillLayouts, PLAIN, ROLLED_UP } from "./layouts/layouts.js";
import { measureFilters } from "./support/filters.js";
import { DAY, HOUR, lastOf, timeOneTrace, timeRoute } from "./support/queries.js";
import { IN_BULK, loadSpans, mergeClosedDays } from "./support/spans.js";

export const about = "100M spans in 30 days: facets beside (a) and (b), and the cost of history";

export async function run({ scale, report, serve }) {
  const server = await serve({ args: ["--retention=40d"] });
  const { api } = server;
  const month = lastOf(30 * DAY);
  const loadDays = async (first, days) => {
    const window = { from: month.from + first * DAY, to: month.from + (first + days) * DAY };
    const load = await loadSpans(server, { spans: (100e6 * scale * days) / 30, window, ...IN_BULK });
    await mergeClosedDays(server);
    return load;
  };

  const recent = await loadDays(29, 1);
  const today = { from: month.to - DAY, to: month.to };
  const timeRecent = async () => ({
    "The last hour's list": await timeRoute(api, "traces", { from: month.to - HOUR, to: month.to }),
    "One trace": await timeOneTrace(api, recent),
    "A day's facets": await timeRoute(api, "facets", today),
  });
  const young = await timeRecent();
  await loadDays(0, 29);
  for (const [measure, old] of Object.entries(await timeRecent())) {
    report.add(`${measure}, with 30 days stored`, old);
    report.add(`${measure}, 30 days stored against one`, old.p50 / young[measure].p50, "times as long", { atMost: 2 });
  }

  const facets = await timeRoute(api, "facets", month);
  report.add("30 days' facets", facets);
  report.add("30 days' chart", await timeRoute(api, "timeseries", month));
  await measureFilters(server, month, report);
  await server.stop();

  const time = await fillLayouts(server, month, { withShapes: true });
  report.compare("30 days' facets", facets, "(a)", await time(1, PLAIN.facets), 200);
  report.compare("30 days' facets", facets, "(b)", await time(10, ROLLED_UP.facets), 1);
}
