// Numbered requests that each reach every shard, and the check that each counts once.

import assert from "node:assert/strict";
import { toRequest } from "../support/otlp.js";
import { until } from "../support/server.js";

const TRACES = 20;
const START = Date.now() - 600_000;

/** Traces of two spans, of which one failed. The failures fall into as many groups as there are traces. */
export function spansOf(number) {
  return Array.from({ length: TRACES }, (_, i) => {
    const shared = { trace: number * TRACES + i + 1, start: START + number };
    const failure = { status: "error", attributes: { "error.type": `Fault${String.fromCharCode(65 + i)}` } };
    return [shared, { ...shared, ...failure, id: 2, parent: 1 }];
  }).flat();
}

export const offer = (api, number) => api.request("POST", "/v1/traces", { json: toRequest(spansOf(number)) });

export function assertRetryable(reply, cause) {
  assert.equal(reply.status, 503, reply.text);
  assert.ok(reply.headers.has("Retry-After"));
  assert.match(reply.text, cause);
}

/** Sends until it is acknowledged, as an exporter would. */
export function deliver(api, number) {
  return until(async () => {
    const reply = await offer(api, number);
    if (reply.status !== 200) assertRetryable(reply, /./);
    return reply.status === 200;
  }, `request ${number} to be acknowledged`);
}

/** The store holds just so many requests, by its rollups and by its rows. */
export async function assertHolds(api, requests) {
  for (const query of [{}, { rollups: "off" }]) {
    assert.equal((await api.get("facets", query)).total, requests * TRACES * 2);
    const counts = (await api.get("errors", query)).groups.map((group) => group.count);
    assert.deepEqual(counts, Array(TRACES).fill(requests));
  }
}
