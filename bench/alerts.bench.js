import { setTimeout as sleep } from "node:timers/promises";
import { putRule, recentSpans, startReceiver } from "../tests/alerts/receivers.js";
import { cpuSeconds, settle } from "./support/measure.js";
import { DAY } from "./support/queries.js";
import { loadSpans } from "./support/spans.js";

export const about = "100 rules on 20M spans in a day, at the default interval";

const INTERVAL_MS = 30_000;
const KINDS = [
  { measure: "count", above: 1e9 },
  { measure: "error_rate", above: 0.9, by: "name" },
  { measure: "p95", above: "1h" },
  { measure: "p99", above: "1h", by: "name", window: "15m" },
  { measure: "errors", above: 1e9, window: "1h" },
];

export async function run({ scale, report, serve }) {
  let endReceiver;
  const hook = await startReceiver({ after: (end) => (endReceiver = end) });
  const server = await serve({ args: ["--receiver", `hook=webhook:${hook.url}`] });
  const { api, pid } = server;
  // The day reaches ahead, so that the rules' windows stay full without ingest, whose CPU would count.
  const to = Date.now() + 900_000;
  await loadSpans(server, { spans: 20e6 * scale, window: { from: to - DAY, to } });
  await settle(pid);

  // The map's edges are worked out first.
  await sleep(INTERVAL_MS);
  await settle(pid);
  const busyFor = async (work) => {
    const [began, seconds] = [Date.now(), cpuSeconds(pid)];
    await work();
    return (100_000 * (cpuSeconds(pid) - seconds)) / (Date.now() - began);
  };
  const idle = await busyFor(() => sleep(INTERVAL_MS));

  const services = (await api.get("services")).services.map(({ service }) => service);
  for (let n = 0; n < 99; n++)
    await putRule(api, `rule-${n}`, {
      on: "spans",
      filters: [`service=${services[n % services.length]}`],
      ...KINDS[n % KINDS.length],
    });
  await putRule(api, "canary", { on: "spans", filters: ["service=canary"], above: 0, receiver: "hook" });

  const busy = await busyFor(async () => {
    const began = Date.now();
    await api.send(recentSpans(1, { service: "canary" }));
    await hook.gets(Boolean);
    report.add("From a span to its notification", (Date.now() - began) / INTERVAL_MS, "intervals", { atMost: 2 });
    await sleep(began + 2 * INTERVAL_MS - Date.now());
  });
  report.add("The server without rules", idle, "% of a core");
  report.add("The rules", busy - idle, "% of a core", { atMost: 10 });
  await server.stop();
  endReceiver();
}
