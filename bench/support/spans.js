// Loads the shop's spans into a server, and measures what that costs it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds, runProgram, settle, summarize } from "./measure.js";
import { asQuery } from "./queries.js";

/** Fills a large store sooner than the workload's requests would. Not for measuring ingest. */
export const IN_BULK = { spansPerRequest: 25_000, connections: 8 };

const SPANS_A_TRACE = 8;

/**
 * Sends about `spans` spans, evenly spread over `window` (in milliseconds), oldest first. `rate` holds it to so many
 * spans a second. Requests go to `tenants` in turn, and `spanNames` is demo::Shop's.
 * `ownResources` gives each span a resource of its own, and `resourceBytes` adds so many to every resource.
 * Gives the first tenant's `traceIds`, one from each request.
 */
export async function sendSpans(url, { spans, window, spansPerRequest = 1000, rate = Infinity, ...rest }) {
  const began = performance.now();
  const requests = await runProgram("send_spans", {
    url,
    ...window,
    requests: Math.ceil(spans / spansPerRequest),
    tracesPerRequest: Math.round(spansPerRequest / SPANS_A_TRACE),
    pauseMicros: Math.round((1e6 * spansPerRequest) / rate),
    connections: 16,
    tenants: 1,
    spanNames: 0,
    ownResources: 0,
    resourceBytes: 0,
    ...rest,
  });
  const sum = (field) => requests.reduce((total, request) => total + request[field], 0);
  return {
    spans: sum("spans"),
    bytes: sum("bytes"),
    seconds: (performance.now() - began) / 1000,
    acknowledged: summarize(requests.map((request) => request.ms)),
    traceIds: requests.filter((request) => request.tenant === 0).map((request) => request.traceId),
  };
}

/** The same, and then waits for the merges. Adds the `cpuSeconds` that the server took for all of it. */
export async function loadSpans({ url, pid }, plan) {
  const before = cpuSeconds(pid);
  const sent = await sendSpans(url, plan);
  await settle(pid);
  return { ...sent, window: plan.window, cpuSeconds: cpuSeconds(pid) - before };
}

/** As the server would by itself, some minutes after each day's end. It can outlast the timeout of `fetch`. */
export async function mergeClosedDays({ url, pid }) {
  const [reply] = await once(request(`${url}/api/v1/store/merge`, { method: "POST" }).end(), "response");
  assert.equal(reply.statusCode, 200, await text(reply));
  await settle(pid);
}

/**
 * Waits for the map's edges of a window of closed hours, and gives the server's CPU time until then. It waits long
 * enough that it seldom has to ask twice, which would add to that.
 */
export async function untilEdgesKept({ api, pid }, window) {
  for (;;) {
    await sleep(45_000);
    await settle(pid);
    const seconds = cpuSeconds(pid);
    if (!(await api.get("service-map", asQuery(window))).meta.served_by.includes("raw")) return seconds;
  }
}
