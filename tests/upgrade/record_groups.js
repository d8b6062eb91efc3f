// Records the groups that a release makes of the faults that groups.test.js sends again:
//
//   TEST_PROGRAM=path/to/released/spanfold node tests/upgrade/record_groups.js tests/upgrade/fixtures/format5

import assert from "node:assert/strict";
import { join } from "node:path";
import { sendEvent } from "../errors/kinds.js";
import { startServer, succeed } from "../support/server.js";
import { LONE_FAULTS, MIXED_FAULTS } from "./faults.js";

const server = await startServer();
for (const [tenant, events] of [...LONE_FAULTS, ["mixed", MIXED_FAULTS]]) {
  const api = server.api.as({ tenant });
  for (const event of [events].flat()) await sendEvent(api, event, "old");
  const [group, ...others] = (await api.get("errors", { to: "now+1m" })).groups;
  assert.deepEqual(others, []);
  await api.expect("PATCH", `errors/${group.fingerprint}`, { json: { state: "ignored" } });
}
await succeed(server.cli(["backup", "--output", join(process.argv[2], "groups.backup")]));
await server.stop();
