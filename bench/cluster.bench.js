import assert from "node:assert/strict";
import { databaseFor, queryEach } from "../tests/support/clickhouse.js";
import { startCluster } from "../tests/support/cluster.js";
import { cpuSeconds, peakMiB, settle, timeCalls } from "./support/measure.js";
import { HOUR, lastOf, pickTrace, timeRoute } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "4M spans in an hour on two shards: what each process spends, with and without `--sole-writer`";

async function measureIngest({ scale, report, serve }, cluster, args) {
  const server = await serve({ cluster, args });
  const pids = cluster.nodes.map((node) => node.process.pid);
  const before = pids.map(cpuSeconds);
  const load = await loadSpans(server, { spans: 4e6 * scale, window: lastOf(HOUR) });
  await Promise.all(pids.map(settle));

  const add = (who, seconds) => report.add([who, ...args].join(", "), (1e6 * seconds) / load.spans, "CPU µs a span");
  add("The server", load.cpuSeconds);
  add("The node that it talks to", cpuSeconds(pids[0]) - before[0]);
  add("The other node", cpuSeconds(pids[1]) - before[1]);
  return { server, load };
}

export async function run(context) {
  const { report } = context;
  const cluster = await startCluster();
  const total = async (sql) => (await queryEach(cluster.url, sql)).reduce((sum, text) => sum + Number(text), 0);

  const { server, load } = await measureIngest(context, cluster, ["--sole-writer"]);
  const parts = `system.parts WHERE active AND database = '${databaseFor(server.data)}_local'`;
  report.add("Disk", (await total(`SELECT sum(bytes_on_disk) FROM ${parts}`)) / load.spans, "bytes a span");
  report.add("A node's memory at the peak", Math.max(...cluster.nodes.map((node) => peakMiB(node.process.pid))), "MiB");
  assert.equal((await server.api.get("facets", { from: "now-2h" })).total, load.spans);
  for (const route of ["traces", "facets", "timeseries"]) {
    report.add(`\`${route}\``, await timeRoute(server.api, route, load.window));
  }
  report.add("One trace", await timeCalls(50, (i) => server.api.get(`traces/${pickTrace(load, i)}`)));
  await server.stop();

  await (await measureIngest(context, cluster, [])).server.stop();
  await cluster.stop();
}
