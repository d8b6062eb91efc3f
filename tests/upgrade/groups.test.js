import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { sendEvent } from "../errors/kinds.js";
import { storeEnvironment } from "../support/clickhouse.js";
import { run, scratchFolder, startServer, succeed } from "../support/server.js";
import { LONE_FAULTS, MIXED_FAULTS } from "./faults.js";

const BACKUP = fileURLToPath(new URL("fixtures/format5/groups.backup", import.meta.url));

test("a group that was right goes on under the new rules, and one that was mixed doesn't", async () => {
  const data = scratchFolder();
  await succeed(run(["restore", BACKUP, "--data", data], { env: storeEnvironment(data) }));
  const start = () => startServer({ data, args: ["--retention", "3650d"] });
  await (await start()).stop();
  const server = await start();
  const afterSending = async (tenant, events) => {
    const api = server.api.as({ tenant });
    for (const event of events) await sendEvent(api, event, "new");
    const { groups } = await api.get("errors", { from: "2020-01-01" });
    return groups.map(({ state, count }) => `${state} ${count}`).sort();
  };
  const outcomes = await Promise.all(
    LONE_FAULTS.map(async ([tenant, event]) => [tenant, await afterSending(tenant, [event])]),
  );
  assert.deepEqual(
    outcomes,
    LONE_FAULTS.map(([tenant]) => [tenant, ["ignored 2"]]),
  );
  assert.deepEqual(await afterSending("mixed", MIXED_FAULTS), ["ignored 2", "open 1", "open 1"]);
  await server.stop();
});
