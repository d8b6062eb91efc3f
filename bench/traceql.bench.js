import assert from "node:assert/strict";
import { geometricMean, timeInTurns } from "./support/measure.js";
import { ask, HOUR, lastOf, ragged } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "5M spans in an hour: TraceQL beside its native form, and beside the Tempo that --peer-url names";

const CHECKOUT = '{ resource.service.name = "checkout" }';
const QUERIES = '{ span.db.system.name = "postgresql" }';

const SEARCHES = {
  "The newest 100": "{}",
  "The newest 100 with an error": "{ status = error }",
  "A slow query below a checkout": `${CHECKOUT} >> { span.db.system.name != nil && duration > 100ms }`,
  "A `count()` that no trace reaches": `${QUERIES} | count() > 3`,
  "A structure that no trace has": `${QUERIES} > ${CHECKOUT}`,
};

const METRICS = {
  "A count by service and name": "{} | count_over_time() by (resource.service.name, name)",
  "The p95 of requests by service": "{ kind = server } | quantile_over_time(duration, 0.95) by (resource.service.name)",
  "A histogram of roots": "{ nestedSetParent < 0 } | histogram_over_time(duration)",
  "The rate of queries below a checkout": `${CHECKOUT} >> ${QUERIES} | rate()`,
};

async function askTempo(url, path, { from, to }, query) {
  const parameters = new URLSearchParams({ start: Math.floor(from / 1000), end: Math.floor(to / 1000), ...query });
  const reply = await fetch(`${url}/api/${path}?${parameters}`);
  const text = await reply.text();
  assert.ok(reply.ok, text);
  const { traces = [], series = [] } = JSON.parse(text);
  return traces.length + series.length;
}

async function compareWithNative({ api }, window, report) {
  const [{ value: pod }] = (await ask(api, "facets", window, 0, { facet: "attr.k8s.pod.name" })).facets[
    "attr.k8s.pod.name"
  ];
  const forms = [
    ["a pod", { "attr.k8s.pod.name": pod }, `{ resource.k8s.pod.name = "${pod}" }`],
    ["a service", { service: "checkout" }, CHECKOUT],
    ["`db.namespace`", { "attr.db.namespace": "shop" }, '{ span.db.namespace = "shop" }'],
  ];
  for (const [name, filter, traceql] of forms) {
    for (const [route, own = route, metric = ""] of [
      ["traces"],
      ["facets"],
      ["timeseries", "traceql/metrics", " | rate()"],
    ]) {
      const [native, asked] = await timeInTurns(15, [
        (i) => ask(api, route, window, i, filter),
        (i) => ask(api, own, window, i, { traceql: traceql + metric }),
      ]);
      report.add(`\`${own}\` under ${name}`, asked.p50 / native.p50, "times its native form", { atMost: 1.2 });
    }
  }
}

export async function run({ scale, report, serve, options }) {
  const { "peer-url": peer, "peer-otlp": otlp, "peer-pid": pid } = options;
  const server = await serve();
  const plan = { spans: 5e6 * scale, window: lastOf(HOUR) };
  await loadSpans(server, plan);
  await compareWithNative(server, plan.window, report);
  if (peer) await loadSpans({ url: otlp, pid }, { ...plan, connections: 2 });

  // Without the hint, Tempo stops at the first traces that it finds.
  const questions = [
    ...Object.entries(SEARCHES).map(([name, q]) => [
      name,
      "search",
      { q: `${q} with (most_recent = true)`, limit: 100 },
    ]),
    ...Object.entries(METRICS).map(([name, q]) => [name, "metrics/query_range", { q, step: "60s" }]),
  ];
  const ratios = [];
  for (const [name, path, query] of questions) {
    const urls = [`${server.url}/tempo`, ...(peer ? [peer] : [])];
    const sizes = [];
    const [own, theirs] = await timeInTurns(
      3,
      urls.map((url) => async (i) => sizes.push(await askTempo(url, path, ragged(plan.window, i), query))),
    );
    assert.ok(!sizes.includes(0) || !sizes.some(Boolean), `${name}: only some answers are empty`);
    report.add(name, own);
    if (!peer) continue;
    report.compare(name, own, "Tempo", theirs);
    ratios.push(theirs.p50 / own.p50);
  }
  await server.stop();
  if (peer)
    report.add("All of these against Tempo, as a geometric mean", geometricMean(ratios), "times as fast", {
      atLeast: 10,
    });
}
