// Numbered writes of every kind but spans, and the check that each acknowledged one is stored once. For spans, see
// support/ledger.js.

import assert from "node:assert/strict";
import { putRule } from "../alerts/receivers.js";
import { toLogs } from "../errors/fixtures.js";
import { spanId, traceId } from "../support/otlp.js";
import { until } from "../support/server.js";

const BEGAN = Date.now();
const WINDOW = { from: "now-1d", to: "now+1h" };
const [TRACE, LIMIT] = [traceId(1e6), 10_000];

const sendError = (api, n) =>
  api.post("/v1/logs", toLogs([{ time: BEGAN, body: "failed", attributes: { "error.fingerprint": spanId(n) } }]));

/** How to `write` number n, and how to `list` the numbers that are stored. */
const KINDS = {
  logs: {
    write: (api, n) => api.post("/v1/logs", toLogs([{ trace: TRACE, time: BEGAN, severity: 9, body: String(n) }])),
    list: async (api) => (await api.get(`traces/${TRACE}/logs`, { limit: LIMIT })).logs.map((log) => log.body),
  },
  triage: {
    write: (api, n) =>
      sendError(api, n).then(() => api.expect("PATCH", `errors/${spanId(n)}`, { json: { note: String(n) } })),
    list: async (api) =>
      (await api.get("errors", { ...WINDOW, limit: 1000 })).groups.flatMap((group) => group.note ?? []),
  },
  pins: {
    write: (api, n) =>
      api.send([{ trace: n, name: String(n), start: BEGAN }]).then(() => api.expect("PUT", `traces/${traceId(n)}/pin`)),
    list: async (api) => (await api.get("pins")).pins.map((pin) => pin.root_name),
  },
  "source maps": {
    write: (api, n) => api.post("sourcemaps", { sources: [`${n}.ts`], mappings: "AAAA" }, { file: "a.js", release: n }),
    list: async (api) => (await api.get("sourcemaps")).sourcemaps.map((map) => map.release),
  },
  webhooks: {
    write: (api, n) =>
      api.post("activity/webhooks/gitlab", {
        ...{ object_kind: "deployment", deployment_id: n, status: "success", environment: "production" },
        ...{ status_changed_at: new Date(BEGAN).toISOString(), commit_url: `/commit/${n}`, ref: String(n) },
        project: { path_with_namespace: "shop/cart", default_branch: "main" },
      }),
    list: async (api) =>
      (await api.get("activity/deployments", { ...WINDOW, limit: 1000 })).deployments.map(({ ref }) => ref),
  },
};

const apiOf = (server) => server.api.as({ tenant: "others" });

export class OtherWrites {
  #count = 0;
  #inDoubt = new Set();

  /** Each error group is to reach the receiver `hook`. */
  static async prepare(server) {
    const rule = { on: "errors", by: "fingerprint", above: 0, window: "24h", receiver: "hook" };
    await putRule(apiOf(server), "each group", rule);
    return new OtherWrites();
  }

  /** Writes the next number of each kind, as far as the server lasts. */
  run(server) {
    const n = ++this.#count;
    return Promise.all(
      Object.entries(KINDS).map(([kind, { write }]) =>
        write(apiOf(server), n).catch((error) => {
          if (error instanceof assert.AssertionError) throw error;
          this.#inDoubt.add(kind);
        }),
      ),
    );
  }

  /** Writes again what was never acknowledged. Each number must then be there once. */
  async assertExact(server) {
    const api = apiOf(server);
    const all = Array.from({ length: this.#count }, (_, i) => i + 1);
    for (const [kind, { write, list }] of Object.entries(KINDS)) {
      if (this.#inDoubt.delete(kind)) await write(api, this.#count);
      assert.deepEqual({ [kind]: (await list(api)).map(Number).sort((a, b) => a - b) }, { [kind]: all });
    }
  }

  async assertEachNotifiedOnce({ bodies }) {
    const distinct = (field) => new Set(bodies.map((body) => body[field])).size;
    await until(() => distinct("group") === this.#count);
    assert.equal(distinct("id"), this.#count);
  }
}
