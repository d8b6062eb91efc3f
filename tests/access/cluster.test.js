import assert from "node:assert/strict";
import { it } from "node:test";
import { GIVEN_CLUSTER } from "../support/clickhouse.js";
import { startCluster } from "../support/cluster.js";
import { toRequest } from "../support/otlp.js";
import { until } from "../support/server.js";
import { holderOf, startGuarded } from "./fixtures.js";

it("servers on one cluster share their tokens, and their figures cover every shard", async (test) => {
  const cluster = GIVEN_CLUSTER ?? (await startCluster());
  test.after(() => cluster.stop?.());
  const first = await startGuarded({ cluster });
  const second = await startGuarded({ cluster, data: first.data });

  const { id, token } = await holderOf(first, "acme", "read");
  const statusAt = async (server) => (await server.api.as({ token }).request("GET", "whoami")).status;
  await until(async () => (await statusAt(second)) === 200);
  await second.api.as({ tenant: "acme" }).expect("DELETE", `tokens/${id}`);
  assert.equal(await statusAt(second), 401);
  await until(async () => (await statusAt(first)) === 401);

  await first.api.send(Array.from({ length: 50 }, (_, index) => ({ trace: index + 1 })));
  assert.equal(await second.api.metric('spanfold_table_rows{table="spans"}'), 50);
  if (cluster.stop) {
    await cluster.stop();
    assert.equal(await second.api.metric("spanfold_store_up"), 0);
    assert.equal(await statusAt(second), 401);
    const refusal = await second.api.request("POST", "/v1/traces", { json: toRequest([{ trace: 99 }]) });
    assert.deepEqual([refusal.status, refusal.headers.get("Retry-After")], [503, "1"]);
  }
  await Promise.all([first.stop(), second.stop()]);
});
