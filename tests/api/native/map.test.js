// The service map against a plain model, read from raw rows and from the stored edges of each hour.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { randomFractions } from "../../support/seed.js";
import { startServer, until } from "../../support/server.js";
import { edgeLines, plainMap } from "./plain_map.js";

const HOUR = 3_600_000;
const START = Math.floor(Date.now() / HOUR) * HOUR - 12 * HOUR;
const random = randomFractions();
const pick = (items) => items[Math.floor(random() * items.length)];

function randomSpans(firstTrace, traces) {
  const spans = [];
  for (let trace = firstTrace; trace < firstTrace + traces; trace++) {
    const begin = START + Math.floor(random() * 5 * HOUR);
    for (let id = 1; id <= 5; id++) {
      spans.push({
        ...{ trace, id, parent: id > 1 ? pick([id - 1, 1, 99]) : undefined, service: pick(["a", "b", "c"]) },
        ...{ start: begin + id + pick([0, 0, 0, HOUR / 2, 1.5 * HOUR]), duration: pick([1, 20, 300]) },
        ...{ kind: pick(["server", "client", "consumer"]), status: pick(["unset", "unset", "error"]) },
        resource: { "deployment.environment.name": pick(["test", "live"]) },
        attributes: {
          ...pick([{}, { "db.system": "old" }, { "db.system.name": "new" }]),
          ...pick([{}, { "db.namespace": "n" }, { "server.address": "h" }]),
        },
        links:
          spans.length > 0 ? [pick(spans), pick(spans)].map((other) => ({ trace: other.trace, id: other.id })) : [],
      });
    }
  }
  return spans;
}

test("the map is the model's: at once, from stored edges, and after late spans and an erasure", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const api = server.api.as({ tenant: "map" });
  const ask = (from, to, more) =>
    api.get("service-map", { from: new Date(from).toISOString(), to: new Date(to).toISOString(), ...more });
  const check = async (spans) => {
    for (const env of [undefined, undefined, "live"]) {
      const [from, to] = [START + Math.floor(random() * 2 * HOUR), START + Math.floor((4 + 3 * random()) * HOUR)];
      const { edges } = await ask(from, to, env && { env });
      assert.deepEqual(edgeLines(edges), plainMap(spans, from, to, env));
    }
  };

  const spans = randomSpans(1, 120);
  const parents = spans.filter(({ trace, id }) => trace < 4 && id === 1);
  const early = spans.filter((span) => !parents.includes(span));
  await api.send(early);
  await check(early);

  await until(async () => {
    // Seldom, since each look reads every span.
    await sleep(1000);
    return !(await ask(START, START + 5 * HOUR)).meta.served_by.includes("raw");
  }, "the hours' edges to be stored");
  await check(early);
  await api.send(parents.map((span) => ({ ...span, attributes: { ...span.attributes, late: true } })));
  await check(spans);
  assert.equal((await server.cli(["erase", "--tenant", api.tenant, "--attr", "late=true"])).code, 0);
  await check(early);
  assert.match(
    (await server.cli(["service-map", "--from", "now-13h", "--tenant", api.tenant])).stdout,
    /\na +new\/n +database +\d+/,
  );
});
