import assert from "node:assert/strict";
import { diskBytes, timeInTurns } from "./support/measure.js";
import { ask, HOUR, lastOf, loadSpans, pickTrace, ragged } from "./support/spans.js";

export const about = "5M spans in an hour, then 3 minutes of ingest, beside the server that the --peer options name";

/** Every trace of the shop begins in this service. Jaeger's search needs one. */
const ENTRY = "frontend";

async function fetchTraces(url, expected) {
  const { data } = await (await fetch(url)).json();
  assert.equal(data.length, expected, url);
}

function searchAt(jaeger, window, i) {
  const { from, to } = ragged(window, i);
  return fetchTraces(`${jaeger}/api/traces?service=${ENTRY}&limit=100&start=${from}000&end=${to}000`, 100);
}

function peerIn(options) {
  const [url, jaeger, pid, data] = ["otlp", "jaeger", "pid", "data"].map((name) => options[`peer-${name}`]);
  return url ? [{ name: "the peer", url, jaeger, pid, data }] : [];
}

export async function run({ scale, report, serve, options }) {
  const server = await serve();
  const servers = [{ ...server, name: "Spanfold", jaeger: `${server.url}/jaeger` }, ...peerIn(options)];
  const window = lastOf(HOUR);
  // Every server gets the same spans.
  let load;
  for (const each of servers) load = await loadSpans(each, { spans: 5e6 * scale, window });

  const [trace, ...traces] = await timeInTurns(200, [
    (i) => server.api.get(`traces/${pickTrace(load, i + 201)}`),
    ...servers.map((each) => (i) => fetchTraces(`${each.jaeger}/api/traces/${pickTrace(load, i)}`, 1)),
  ]);
  const [list, ...searches] = await timeInTurns(40, [
    (i) => ask(server.api, "traces", window, i + 41),
    ...servers.map((each) => (i) => searchAt(each.jaeger, window, i)),
  ]);
  // Only now, since a peer may hold its newest rows in memory for some seconds.
  const disks = servers.map(({ data }) => diskBytes(data) / load.spans);

  // More than any server takes in the time, as dense as the first hour.
  const earlier = { from: window.from - 20 * HOUR, to: window.from };
  const rates = [];
  for (const each of servers) {
    const sustained = await loadSpans(each, { spans: 100e6, window: earlier, seconds: Math.ceil(180 * scale) });
    rates.push(sustained.spans / sustained.cpuSeconds);
  }
  await server.stop();

  report.add("One trace", trace);
  report.add("The newest 100", list);
  for (const [i, { name }] of servers.entries()) {
    report.add(`Ingest in ${name}`, rates[i], "spans per CPU-second");
    report.add(`Disk of ${name}`, disks[i], "bytes a span");
    report.add(`One trace through Jaeger's API of ${name}`, traces[i]);
    report.add(`The newest 100, whole, through Jaeger's API of ${name}`, searches[i]);
  }
  if (servers.length === 1) return;
  report.add("Ingest against the peer", rates[0] / rates[1], "times as fast", { atLeast: 2 });
  report.add("Disk against the peer", disks[0] / disks[1], "times as much", { atMost: 0.62 });
  report.add("One trace against the peer, p95", traces[1].p95 / trace.p95, "times as fast", { atLeast: 1 / 1.5 });
  report.add("The newest 100 against the peer", searches[1].p50 / list.p50, "times as fast", { atLeast: 3 });
  report.add("The same 100, whole, against the peer", searches[1].p50 / searches[0].p50, "times as fast");
}
