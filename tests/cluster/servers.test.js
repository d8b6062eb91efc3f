// Two servers on one store.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { putRule, startAlerting, startReceiver } from "../alerts/receivers.js";
import { databaseFor, GIVEN_CLUSTER, queryEach } from "../support/clickhouse.js";
import { startCluster } from "../support/cluster.js";
import { startServer, until } from "../support/server.js";
import { assertHolds, deliver, spansOf } from "./traffic.js";

describe("two servers", () => {
  let cluster;
  before(async () => (cluster = GIVEN_CLUSTER ?? (await startCluster({ shards: 1 }))));
  after(() => cluster.stop?.());

  async function startTwo(test, args = []) {
    const first = await startServer({ cluster, args });
    const second = await startServer({ cluster, data: first.data });
    test.after(() => Promise.all([first.stop(), second.stop()]));
    return [first, second];
  }

  it("store once what both are sent at the same moment", async (test) => {
    const servers = await startTwo(test);
    for (let number = 0; number < 8; number++) await Promise.all(servers.map(({ api }) => deliver(api, number)));
    await assertHolds(servers[0].api, 8);
  });

  it("send an alert once between them, and take over from each other", async (test) => {
    const hook = await startReceiver(test);
    const receivers = { hook: `webhook:${hook.url}` };
    const first = await startAlerting(test, receivers, { cluster });
    await putRule(first.api, "quiet", { on: "spans", below: 1, receiver: "hook" });
    await hook.gets(({ rule }) => rule === "quiet");
    const second = await startAlerting(test, receivers, { cluster, data: first.data });
    await putRule(second.api, "still", { on: "spans", below: 1, receiver: "hook" });
    await hook.gets(({ rule }) => rule === "still");
    await until(async () => (await first.api.metric('spanfold_alert_notifications_waiting{receiver="hook"}')) === 0);
    await first.stop();
    await second.api.expect("DELETE", "alerts/rules/quiet");
    await hook.gets(({ state }) => state === "resolved");
    assert.equal(hook.bodies.length, 3);
  });

  it("a sole writer stores spans again that the other has erased", async (test) => {
    const [writer, other] = await startTwo(test, ["--sole-writer"]);
    const spans = spansOf(0).map((span) => ({ ...span, start: Date.now() }));
    await writer.api.send(spans);
    await other.api.post("erase", { all: true });
    assert.equal((await other.api.get("facets")).total, 0);
    await writer.api.send(spans);
    await assertHolds(other.api, 1);
  });

  it("neither overwrites what the other knows of activity", async (test) => {
    const servers = await startTwo(test);
    for (let round = 0; round < 6; round++) {
      const apis = servers.map(({ api }) => api.as({ tenant: `team${round}` }));
      await Promise.all([
        apis[0].uploadCsv("users", "id,username,name,external\n7,ada,Ada,false\n"),
        apis[1].uploadCsv("labels", "id,title\n1,bug\n"),
      ]);
      const { tables } = await apis[0].get("activity/status");
      assert.deepEqual(
        tables
          .filter((table) => table.synced_at)
          .map((table) => table.name)
          .sort(),
        ["labels", "users"],
      );
    }
  });

  it("retention goes on when the server that ran it is killed", async (test) => {
    const first = await startServer({ cluster });
    await first.api.send([{ trace: 1, start: Date.now() - 5 * 86_400_000 }]);
    await until(async () => (await jobsHeld(first)).includes("job/retention"));
    const second = await startServer({ cluster, data: first.data, args: ["--retention", "2d", "--drop-older"] });
    test.after(() => second.stop());
    await first.kill();
    await until(async () => (await second.api.get("facets", { from: "now-9d" })).total === 0);
  });

  async function jobsHeld({ data }) {
    const database = `${databaseFor(data)}${cluster.name && "_local"}`;
    return String(await queryEach(cluster.url, `SELECT name FROM ${database}.leases`));
  }
});
