import assert from "node:assert/strict";
import { sendErrors } from "./support/errors.js";
import { cpuSeconds, diskBytes, peakMiB, resetPeakMemory, settle, timeCalls } from "./support/measure.js";
import { asQuery, DAY, lastOf, ragged } from "./support/queries.js";

export const about = "2M errors in a day, in 500,000 groups, from 200,000 users: two passes against the single query";

const LIMITS_MS = { last_seen: 150, count: 150, users: 500 };

async function load(server, plan, report) {
  const before = cpuSeconds(server.pid);
  await sendErrors(server.api, plan);
  await settle(server.pid);
  report.add("Ingest, merges included", plan.events / (cpuSeconds(server.pid) - before), "events per CPU-second");
  report.add("Disk", diskBytes(server.data) / plan.events, "bytes an event");
  assert.equal((await server.api.get("errors", asQuery(plan.window))).total_groups, plan.groups);
}

export async function run({ scale, report, serve }) {
  const [events, groups, users] = [2e6, 5e5, 2e5].map((size) => Math.ceil(size * scale));
  const window = lastOf(DAY);
  let server = await serve();
  await load(server, { events, groups, users, window }, report);
  const ask = (i, query, route = "errors") => server.api.get(route, { ...asQuery(ragged(window, i)), ...query });

  // A new process has no freed memory to reuse, so its peak shows what the query takes.
  const memoryOf = async (query) => {
    await server.stop();
    server = await serve({ data: server.data });
    await ask(0, { ...query, from: "now-1s", to: "now" });
    await settle(server.pid);
    resetPeakMemory(server.pid);
    const idle = peakMiB(server.pid);
    await ask(0, query);
    return peakMiB(server.pid) - idle;
  };

  for (const [sort, limit] of Object.entries(LIMITS_MS)) {
    const answers = [];
    const fast = await timeCalls(20, async (i) => answers.push(await ask(i, { sort })));
    const plain = await timeCalls(1, async (i) => {
      assert.deepEqual({ ...(await ask(i, { sort, rollups: "off" })), meta: null }, { ...answers[i], meta: null });
    });
    report.add(`By \`${sort}\``, fast);
    report.add(`By \`${sort}\`, median`, fast.p50, "ms", { atMost: limit });
    report.compare(`Error groups by \`${sort}\``, fast, "the single query", plain, sort === "users" ? undefined : 60);
  }

  const biggest = `errors/${(await ask(0, { sort: "count" })).groups[0].fingerprint}`;
  report.add("With `browser=Firefox`", await timeCalls(5, (i) => ask(i, { browser: "Firefox" })));
  report.add("With `q=`, for one message", await timeCalls(5, (i) => ask(i, { q: `order ${(events >> 1) + i}` })));
  report.add("The biggest group", await timeCalls(5, (i) => ask(i, {}, biggest)));
  report.add("Its newest events", await timeCalls(5, (i) => ask(i, {}, `${biggest}/events`)));

  const twoPasses = await memoryOf({ sort: "count" });
  const singleQuery = await memoryOf({ sort: "count", rollups: "off" });
  report.add("Memory by `count`", twoPasses, "MiB");
  report.add("Memory by `count`, single query", singleQuery, "MiB");
  report.add("Memory, gain", singleQuery / twoPasses, "times", { atLeast: 5 });
  await server.stop();
}
