// A ClickHouse that takes connections, and then says nothing.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { startCluster } from "../support/cluster.js";
import { until } from "../support/server.js";
import { startRelay } from "./relay.js";
import { assertHolds, assertRetryable, deliver, offer } from "./traffic.js";

let cluster;
before(async () => (cluster = await startCluster({ shards: 1 })));
after(() => cluster.stop());

it("in a stall a server fails every call, trusts no stored token, says so, recovers, and can be stopped", async () => {
  const relay = await startRelay(cluster.nodes);
  const direct = await startGuarded({ cluster });
  const url = cluster.url.replace(cluster.nodes[0].address, relay.addresses[0]);
  const server = await startGuarded({ cluster: { url, name: "" }, data: direct.data });
  const statusOf = async (api, path) => (await api.request("GET", path)).status;
  const [revoked, kept] = [await holderOf(server, "default", "read"), await holderOf(server, "default", "read")];
  await deliver(server.api, 0);

  relay.stalled = true;
  await direct.api.expect("DELETE", `tokens/${revoked.id}`);
  const calls = [
    offer(server.api, 1),
    ...Array.from({ length: 20 }, () => server.api.request("GET", "facets")),
    server.api.request("GET", "export"),
    server.api.request("POST", "store/verify"),
  ];
  for (const reply of await Promise.all(calls)) assertRetryable(reply, /ClickHouse/);
  await until(async () => (await statusOf(revoked, "whoami")) === 503);
  assert.deepEqual([await statusOf(server.api, "/readyz"), await statusOf(server.api, "/healthz")], [503, 200]);
  assert.equal((await server.api.get("status")).health.state, "failing");
  await until(() => /the store is down: ClickHouse/.test(server.output.stderr));

  relay.stalled = false;
  await until(async () => (await statusOf(kept, "whoami")) === 200 && (await statusOf(kept, "/readyz")) === 200);
  assert.equal(await statusOf(revoked, "whoami"), 401);
  await deliver(server.api, 1);
  await assertHolds(server.api, 2);

  relay.stalled = true;
  const unanswered = offer(server.api, 2);
  await until(async () => (await statusOf(server.api, "/readyz")) === 503);
  await Promise.all([server.stop(), direct.stop()]);
  assertRetryable(await unanswered, /ClickHouse/);
});
