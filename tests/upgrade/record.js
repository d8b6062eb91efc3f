// Records what a release stores and answers, for upgrade.test.js:
//
//   TEST_PROGRAM=path/to/released/spanfold node tests/upgrade/record.js tests/upgrade/fixtures/format5

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startServer, succeed } from "../support/server.js";
import { answersOf } from "./answers.js";
import { ADMIN_TOKEN, fillTenant, questionsFor, TENANTS } from "./contents.js";

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });

const recorded = Date.now();
const server = await startServer({ token: ADMIN_TOKEN, args: ["--admin-token", ADMIN_TOKEN, "--retention", "90d"] });
const tenants = {};
for (const tenant of TENANTS) {
  const api = server.api.as({ tenant });
  const tokens = await fillTenant(api, recorded);
  const questions = await questionsFor(api, recorded);
  tenants[tenant] = { tokens, answers: await answersOf(api, questions) };
}
await succeed(server.cli(["backup", "--output", join(folder, "spanfold.backup")]));
await server.stop();

const withoutOwners = ["--owner=0", "--group=0", "--numeric-owner"];
execFileSync("tar", ["-czf", join(folder, "store.tar.gz"), ...withoutOwners, "-C", server.data, "."]);
writeFileSync(join(folder, "answers.json"), `${JSON.stringify({ recorded, tenants })}\n`);
