// Work on rows of many kilobytes goes by their bytes, and so fits in a small server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { run, scratchFolder, startServer, succeed } from "../support/server.js";

const MEMORY = ["--max-memory", "1GiB"];
const SPANS = 15_000;
const STACK = Array.from(
  { length: 200 },
  (_, i) => `\tat com.example.shop.orders.OrderService${i}.placeTheOrder(OrderService${i}.java:12)`,
).join("\n");

it("large spans and errors are searched, exported, erased, backed up and restored", async () => {
  const server = await startServer({ cluster: null, args: MEMORY });
  const { api } = server;
  const thrown = { name: "exception", attributes: { "exception.type": "Refused", "exception.stacktrace": STACK } };
  for (let first = 0; first < SPANS; first += 100) {
    await api.send(
      Array.from({ length: 100 }, (_, i) => ({
        trace: first + i + 1,
        attributes: { "user.id": `u${i}` },
        events: [thrown],
      })),
    );
  }

  assert.equal((await api.get("errors", { q: "OrderService199" })).groups[0].count, SPANS);
  let lines = 0;
  for await (const piece of (await fetch(`${server.url}/api/v1/export?format=rows`)).body) {
    for (let at = piece.indexOf(10); at >= 0; at = piece.indexOf(10, at + 1)) lines++;
  }
  assert.equal(lines, SPANS);
  assert.deepEqual((await api.post("erase", { user: "u7" })).rows, {
    error_events: SPANS / 100,
    logs: 0,
    spans: SPANS / 100,
  });

  const file = join(scratchFolder(), "backup");
  await succeed(server.cli(["backup", "--output", file]));
  await server.stop();
  assert.match(await succeed(run(["restore", file, "--data", scratchFolder(), ...MEMORY])), /spans +14,850/);
});
