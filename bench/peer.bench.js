import assert from "node:assert/strict";
import { diskBytes, timeCalls } from "./support/measure.js";
import { ask, HOUR, lastOf, loadSpans, pickTrace, ragged, timeOneTrace } from "./support/spans.js";

export const about = "5M spans in an hour, then 3 minutes of ingest, beside the server that the --peer options name";

/** Every trace of the shop begins in this service. Jaeger's search needs one. */
const ENTRY = "frontend";

async function fetchTraces(url, expected) {
  const { data } = await (await fetch(url)).json();
  assert.equal(data.length, expected, url);
}

/** The same for any server: its addresses are `url` for OTLP and `jaeger`. `askNatively` may add figures. */
async function measure(server, scale, askNatively = () => ({})) {
  const window = lastOf(HOUR);
  const load = await loadSpans(server, { spans: 5e6 * scale, window });
  const figures = {
    ...(await askNatively(load)),
    trace: await timeCalls(200, (i) => fetchTraces(`${server.jaeger}/api/traces/${pickTrace(load, i + 201)}`, 1)),
    search: await timeCalls(20, (i) => {
      const { from, to } = ragged(window, i);
      return fetchTraces(`${server.jaeger}/api/traces?service=${ENTRY}&limit=100&start=${from}000&end=${to}000`, 100);
    }),
    // Last, since a peer may hold its newest rows in memory for some seconds.
    disk: diskBytes(server.data) / load.spans,
  };
  // More than any server takes in the time, as dense as the first hour.
  const earlier = { from: window.from - 20 * HOUR, to: window.from };
  const sustained = await loadSpans(server, { spans: 100e6, window: earlier, seconds: Math.ceil(180 * scale) });
  return { ...figures, ingest: sustained.spans / sustained.cpuSeconds };
}

export async function run({ scale, report, serve, options }) {
  const server = await serve();
  const ours = await measure({ ...server, jaeger: `${server.url}/jaeger` }, scale, async (load) => ({
    ownTrace: await timeOneTrace(server.api, load),
    list: await timeCalls(20, (i) => ask(server.api, "traces", load.window, i)),
  }));
  await server.stop();
  const describe = (name, figures) => {
    report.add(`${name}: ingest`, figures.ingest, "spans per CPU-second");
    report.add(`${name}: disk`, figures.disk, "bytes a span");
    report.add(`${name}: one trace through Jaeger's API`, figures.trace);
    report.add(`${name}: the newest 100, whole, through Jaeger's API`, figures.search);
  };
  describe("Spanfold", ours);
  report.add("Spanfold: one trace", ours.ownTrace);
  report.add("Spanfold: the newest 100", ours.list);
  if (!options["peer-otlp"]) return;

  const [url, jaeger, pid, data] = ["otlp", "jaeger", "pid", "data"].map((name) => options[`peer-${name}`]);
  const peer = await measure({ url, jaeger, pid, data }, scale);
  describe("Peer", peer);
  report.add("Ingest against the peer", ours.ingest / peer.ingest, "times as fast", { atLeast: 2 });
  report.add("Disk against the peer", ours.disk / peer.disk, "times as much", { atMost: 0.62 });
  report.add("One trace against the peer, p95", ours.ownTrace.p95 / peer.trace.p95, "times as long", { atMost: 1.5 });
  report.add("The newest 100 against the peer", peer.search.p50 / ours.list.p50, "times as fast", { atLeast: 3 });
}
