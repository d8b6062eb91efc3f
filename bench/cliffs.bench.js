import { diskBytes, peakMiB } from "./support/measure.js";
import { DAY, lastOf, timeOneTrace, timeRoute } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "3M spans in a day: as usual, and with many names, tenants or resources, or a large resource";

const SHAPES = {
  Usual: {},
  "100,000 names": { spanNames: 100_000 },
  "100 tenants": { tenants: 100 },
  "A resource for each span": { ownResources: 1, spans: 1e6 },
  "A resource of 100 KB": { resourceBytes: 100_000, spans: 1e6, spansPerRequest: 5000 },
};

export async function run({ scale, report, serve }) {
  for (const [shape, plan] of Object.entries(SHAPES)) {
    const server = await serve();
    const load = await loadSpans(server, { ...plan, spans: (plan.spans ?? 3e6) * scale, window: lastOf(DAY) });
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
