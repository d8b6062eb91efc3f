import assert from "node:assert/strict";
import { filtersFor, VIEWS } from "./support/filters.js";
import { askLogsql } from "./support/logsql.js";
import { diskBytes, geometricMean, timeInTurns } from "./support/measure.js";
import { ask, DAY, lastOf, pickTrace, ragged } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "20M spans in a day, beside the VictoriaTraces that the --peer options name";
export const onlyByName = true;

const [POD, DATABASE, RARE] = ["a pod", "`attr.db.namespace`", "a rare user"];
const ROWS = {
  facets: ["no filter", "a name", "`min_duration`", POD, DATABASE, RARE],
  chart: ["no filter", POD, DATABASE],
  list: ["no filter", POD, RARE],
  slowest: ["no filter", "a service", POD],
};

async function fetchTrace(url) {
  const { data } = await (await fetch(url)).json();
  assert.equal(data.length, 1, url);
}

export async function run({ scale, report, serve, options }) {
  const { "peer-url": url, "peer-pid": pid, "peer-data": data } = options;
  assert.ok(url && pid && data, "give --peer-url, --peer-pid and --peer-data");
  const server = await serve();
  const plan = { spans: 20e6 * scale, window: lastOf(DAY) };
  const ours = await loadSpans(server, plan);
  const theirs = await loadSpans({ url: `${url}/insert/opentelemetry`, pid }, plan);

  const ratios = [];
  const compare = async (measure, count, calls, atLeast) => {
    const [own, peers] = await timeInTurns(count, calls);
    report.add(measure, own);
    report.compare(measure, own, "the peer", peers, atLeast);
    ratios.push(peers.p50 / own.p50);
  };
  const filters = Object.assign({ "no filter": {} }, ...(await filtersFor(server.api, plan.window)));
  for (const [view, names] of Object.entries(ROWS)) {
    const [route, query] = VIEWS[view];
    for (const name of names) {
      await compare(`${view} under ${name}`, 5, [
        (i) => ask(server.api, route, plan.window, i, { ...query, ...filters[name] }),
        (i) => askLogsql(url, view, ragged(plan.window, i), filters[name]),
      ]);
    }
  }
  const oneTrace = [
    (i) => server.api.get(`traces/${pickTrace(ours, i)}`),
    (i) => fetchTrace(`${url}/select/jaeger/api/traces/${pickTrace(ours, i)}`),
  ];
  await compare("One trace", 100, oneTrace, 1);
  report.add("All of these, as a geometric mean", geometricMean(ratios), "times as fast", { atLeast: 1 });

  // Only now, since the peer holds its newest rows in memory for some seconds.
  const disks = [server.data, data].map((folder) => diskBytes(folder) / ours.spans);
  const rates = [ours, theirs].map((load) => load.spans / load.cpuSeconds);
  await server.stop();
  for (const [i, name] of ["Spanfold", "the peer"].entries()) {
    report.add(`Ingest in ${name}`, rates[i], "spans per CPU-second");
    report.add(`Disk of ${name}`, disks[i], "bytes a span");
  }
  report.add("Ingest against the peer", rates[0] / rates[1], "times as fast", { atLeast: 2.2 });
  report.add("Disk against the peer", disks[0] / disks[1], "times as much", { atMost: 0.53 });
}
