// Sends numbered requests of spans, notes which were acknowledged, and holds a server to that.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { toRequest } from "./otlp.js";
import { until } from "./server.js";

export const ALL_TIME = { from: "now-3d", to: "now+1h" };

const SPANS = 100;
/** Those of a request's spans that start on the root's day, in each of the two other services. */
const CALLS = [16, 17];
const DAY_MS = 86_400_000;

export class Ledger {
  #began = Date.now();
  #count = 0;
  #inDoubt = new Set();
  #retried = 0;

  /** Request `number` is one trace with one error and a pod of its own, and half of it lies in the day before. */
  #spansOf(number) {
    return Array.from({ length: SPANS }, (_, i) => ({
      trace: number,
      id: i + 1,
      parent: i > 0 ? 1 : undefined,
      service: `service-${i % 3}`,
      resource: { pod: `pod-${number}` },
      start: this.#began + number - (i % 2) * DAY_MS,
      duration: i,
      status: i === 1 ? "error" : "ok",
      attributes: { noise: createHash("sha512").update(`${number} ${i}`).digest("base64") },
    }));
  }

  /** Sends the next request, or an earlier one again, and gives the reply. */
  async send(api, number = ++this.#count) {
    this.#inDoubt.add(number);
    const reply = await api.request("POST", "/v1/traces", { json: toRequest(this.#spansOf(number)) });
    if (reply.status === 200) this.#inDoubt.delete(number);
    return reply;
  }

  /** Sends until the server is gone. `underWay` is settled by the first reply. */
  load(api, { senders = 4, untilRefused = false } = {}) {
    let replied;
    const underWay = new Promise((resolve) => (replied = resolve));
    const sender = async () => {
      for (let reply; (reply = await this.send(api).catch(() => null)); replied()) {
        if (untilRefused && reply.status === 503) return;
        assert.equal(reply.status, 200, reply.text);
      }
    };
    const ended = Promise.all(Array.from({ length: senders }, sender));
    return { underWay: Promise.race([underWay, ended]), ended };
  }

  /** Sends again what was never acknowledged, as an exporter would. */
  async retry(api, { all = false } = {}) {
    const numbers = all ? this.#numbers() : [...this.#inDoubt];
    this.#retried += numbers.length;
    for (const reply of await Promise.all(numbers.map((number) => this.send(api, number)))) {
      assert.equal(reply.status, 200, reply.text);
    }
  }

  /** Each acknowledged request has all its spans once, and no other has more. */
  async assertNothingLost(api) {
    const stored = new Map();
    for (let cursor; cursor !== null;) {
      const page = await read(api, "traces", { rollups: "off", limit: 10_000, ...(cursor && { cursor }) });
      for (const trace of page.traces) stored.set(parseInt(trace.trace_id, 16), trace.span_count);
      cursor = page.next_cursor;
    }
    for (const number of this.#numbers()) {
      const spans = stored.get(number) ?? 0;
      assert.ok(this.#inDoubt.has(number) ? spans <= SPANS : spans === SPANS, `request ${number} has ${spans} spans`);
    }
  }

  /** With nothing in doubt: the rollups and the raw rows both give just what was sent. */
  async assertExact(api) {
    const [fast, plain] = [await read(api, "facets"), await read(api, "facets", { rollups: "off" })];
    assert.equal(plain.total, this.#count * SPANS);
    assert.deepEqual({ ...fast, meta: null }, { ...plain, meta: null });
    for (const rollups of ["on", "off"]) {
      assert.equal((await read(api, "errors", { rollups })).groups[0].count, this.#count);
    }
    assert.equal((await read(api, "facets", { "attr.pod": `pod-${this.#count}` })).total, SPANS);
    assert.equal((await read(api, "facets", { traceql: '{ resource.pod =~ "pod-.*" }' })).total, plain.total);
    const { edges } = await read(api, "service-map");
    assert.deepEqual(
      edges.map(({ count }) => count).sort((a, b) => a - b),
      CALLS.map((calls) => calls * this.#count),
    );
  }

  summary() {
    return `${this.#count * SPANS} spans, ${this.#retried} requests sent again`;
  }

  #numbers() {
    return Array.from({ length: this.#count }, (_, i) => i + 1);
  }
}

/** While a rollup is being repaired a query may be refused. It may never be wrong. */
async function read(api, path, query) {
  const reply = await until(async () => {
    const answer = await api.request("GET", path, { query: { ...ALL_TIME, ...query } });
    return !(answer.status === 500 && /file is damaged/.test(answer.text)) && answer;
  }, `an answer to ${path}`);
  assert.equal(reply.status, 200, reply.text);
  return reply.body;
}
