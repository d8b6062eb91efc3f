import { diskBytes, peakMiB } from "./support/measure.js";
import { DAY, lastOf, loadSpans, timeOneTrace, timeRoute } from "./support/spans.js";

export const about = "3M spans in a day: as usual, with 100,000 span names, and from 100 tenants";

const SHAPES = { Usual: {}, "100,000 names": { spanNames: 100_000 }, "100 tenants": { tenants: 100 } };

export async function run({ scale, report, serve }) {
  for (const [shape, plan] of Object.entries(SHAPES)) {
    const server = await serve();
    const load = await loadSpans(server, { spans: 3e6 * scale, window: lastOf(DAY), ...plan });
    report.add(`${shape}: ingest`, load.spans / load.cpuSeconds, "spans per CPU-second");
    report.add(`${shape}: disk`, diskBytes(server.data) / load.spans, "bytes a span");
    for (const route of ["traces", "facets", "timeseries"]) {
      report.add(`${shape}: \`${route}\``, await timeRoute(server.api, route, load.window, {}, 10));
    }
    report.add(`${shape}: one trace`, await timeOneTrace(server.api, load));
    report.add(`${shape}: memory at the peak`, peakMiB(server.pid), "MiB");
    await server.stop();
  }
}
