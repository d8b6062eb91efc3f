// What each release stored, and each of its backups, must give the answers that the release gave. record.js makes the
// fixtures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { GIVEN_CLUSTER, storeEnvironment } from "../support/clickhouse.js";
import { ANY_PORTS, run, scratchFolder, startServer, succeed } from "../support/server.js";
import { answersOf, assertAnswers } from "./answers.js";
import { ADMIN_TOKEN, telemetryOf, uploadActivity } from "./contents.js";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));

/** Format 5's release took some percentiles one rank too low. These come from a new store that has the same spans. */
function withPercentilesOf(fresh, recorded) {
  if (recorded === null || typeof recorded !== "object") return recorded;
  if (Array.isArray(recorded)) return recorded.map((item, index) => withPercentilesOf(fresh?.[index], item));
  const field = (key) => (/^p9\d_ns$/.test(key) ? fresh[key] : withPercentilesOf(fresh?.[key], recorded[key]));
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, field(key)]));
}

async function corrected(answers, tenant, recorded) {
  const server = await startServer({ args: ["--retention", "3650d"] });
  const api = server.api.as({ tenant });
  for (const [path, options] of telemetryOf(tenant, recorded)) await api.expect("POST", path, options);
  const copies = structuredClone(answers);
  for (const answer of copies.filter(({ path }) => /^(facets|timeseries)/.test(path))) {
    answer.reply = withPercentilesOf((await answersOf(api, [answer]))[0].reply, answer.reply);
  }
  await server.stop();
  return copies;
}

function unpack(archive) {
  const data = scratchFolder();
  execFileSync("tar", ["-xzpf", archive, "--no-same-owner", "-C", data]);
  return data;
}

async function assertWhole(data, { recorded, tenants }) {
  const args = ["--admin-token", ADMIN_TOKEN];
  const server = await startServer({ data, token: ADMIN_TOKEN, args });
  for (const [tenant, { tokens, answers }] of Object.entries(tenants)) {
    const api = server.api.as({ tenant });
    await assertAnswers(api, await corrected(answers, tenant, recorded));

    assert.equal((await api.as({ token: tokens.revoked }).request("GET", "whoami")).status, 401);
    assert.equal((await api.as({ token: tokens.viewer }).get("whoami")).viewer, "anonymous");
    assert.deepEqual((await api.get("activity/sync")).checkpoint, { at: 7 });

    // Old telemetry is still known as a repeat, and an erased author stays out.
    const sender = api.as({ token: tokens.ingest });
    for (const [path, options] of telemetryOf(tenant, recorded)) await sender.expect("POST", path, options);
    await uploadActivity(api, "events", [{ id: 5, author_id: 3, action: "pushed", created_at: "2026-01-01" }]);
    assert.deepEqual((await api.get("activity/feed", { user: 3 })).events, []);
  }
  assert.equal(await server.api.metric("spanfold_spans_accepted_total"), 0);
  assert.equal(await server.api.metric("spanfold_errors_accepted_total"), 0);
  assert.deepEqual(await server.api.post("store/verify"), { sound: true, findings: [] });
  await server.stop();
}

for (const format of readdirSync(FIXTURES)) {
  const file = (name) => join(FIXTURES, format, name);
  const record = JSON.parse(readFileSync(file("answers.json"), "utf8"));

  test(`a store of ${format} opens whole`, { skip: Boolean(GIVEN_CLUSTER) }, async () => {
    const data = unpack(file("store.tar.gz"));
    await assertWhole(data, record);
    assert.equal(String(execFileSync("find", [data, "-perm", "/077", "!", "-type", "l"])), "");
  });

  test(`a start that is refused leaves a store of ${format} as it was`, { skip: Boolean(GIVEN_CLUSTER) }, async () => {
    const data = unpack(file("store.tar.gz"));
    const before = readFileSync(join(data, "FORMAT"), "utf8");
    assert.equal((await run(["serve", "--data", data, ...ANY_PORTS, "--retention", "30d"])).code, 2);
    assert.equal(readFileSync(join(data, "FORMAT"), "utf8"), before);
  });

  test(`a backup of ${format} restores whole`, async () => {
    const data = scratchFolder();
    await succeed(run(["restore", file("spanfold.backup"), "--data", data], { env: storeEnvironment(data) }));
    await assertWhole(data, record);
  });
}
