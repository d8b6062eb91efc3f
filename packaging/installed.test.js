// Tries the installed program at TEST_PROGRAM. scripts/check-install runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { PROGRAM, scratchFolder, startServer } from "../tests/support/server.js";

const prefix = join(PROGRAM, "../..");
let server;
before(async () => (server = await startServer({ args: ["--config", process.env.TEST_CONFIG], cwd: "/" })));
after(() => server?.stop());

it("runs on the engine that was installed with it", () => {
  assert.ok(readFileSync(`/proc/${server.pid}/maps`, "utf8").includes(join(prefix, "lib/spanfold/libchdb.so")));
});

it("takes spans, lists them, and writes and reads Parquet", async () => {
  await server.api.send([{ name: "installed" }]);
  assert.equal((await server.api.get("traces")).traces[0].root_name, "installed");
  const file = join(scratchFolder(), "spans.parquet");
  await server.cli(["export", "--format", "parquet", "--output", file]);
  assert.match((await server.cli(["import", file])).stdout, /1 already stored/);
});

it("serves its pages", async () => {
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await server.api.get("/"));
  assert.match(await server.api.get(script), /Spanfold/);
});

it("comes with the third-party notices", () => {
  const notices = readFileSync(join(prefix, "share/doc/spanfold/THIRD-PARTY-NOTICES"), "utf8");
  for (const name of ["ClickHouse", "react", "uplot"]) assert.ok(notices.includes(name), name);
});
