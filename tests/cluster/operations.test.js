// Moving into the ClickHouse that the run names, and keeping a store there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { databaseFor, GIVEN_CLUSTER, queryEach, storeEnvironment } from "../support/clickhouse.js";
import { run, scratchFolder, startServer, succeed, until } from "../support/server.js";
import { assertHolds, deliver, spansOf } from "./traffic.js";

const DAY_MS = 86_400_000;
const WINDOW = {
  from: new Date(Date.now() - 9 * DAY_MS).toISOString(),
  to: new Date(Date.now() + DAY_MS).toISOString(),
};
const TOKEN = "an-admin-token-for-the-tests";

async function answersOf(api) {
  const routes = ["traces", "spans", "facets", "timeseries", "errors", "activity/feed"];
  const ask = (route) => api.get(route, route === "activity/feed" ? { user: 7 } : WINDOW);
  return (await Promise.all(routes.map(ask))).map((answer) => ({ ...answer, meta: null }));
}

describe("on ClickHouse", { skip: !GIVEN_CLUSTER && "needs CLICKHOUSE_URL: see scripts/cluster" }, () => {
  it("an embedded store moves in with its spans, errors, triage, activity and tokens", async () => {
    const options = { token: TOKEN, args: ["--admin-token", TOKEN] };
    const embedded = await startServer({ ...options, cluster: null });
    const { api } = embedded;
    for (const number of [0, 1, 2]) await deliver(api, number);
    const [{ fingerprint }] = (await api.get("errors")).groups;
    await api.expect("PATCH", `errors/${fingerprint}`, { json: { state: "ignored" } });
    await api.uploadCsv("users", "id,username,name,external\n7,ada,Ada,false\n");
    await api.uploadCsv("events", "id,author_id,action,created_at\n1,7,5,2026-01-01\n");
    const token = (await succeed(embedded.cli(["token", "create", "--scope", "read", "--name", "pages"]))).trim();
    const answers = await answersOf(api);
    assert.equal(answers.at(-1).events.length, 1);
    const file = join(scratchFolder(), "spanfold.backup");
    await succeed(embedded.cli(["backup", "--output", file]));
    await embedded.stop();

    const data = scratchFolder();
    await succeed(run(["restore", file], { env: storeEnvironment(data) }));
    const moved = await startServer({ ...options, data });
    assert.deepEqual(await answersOf(moved.api.as({ token })), answers);
    await succeed(moved.cli(["verify"]));
    await deliver(moved.api, 2);
    await assertHolds(moved.api, 3);
    await moved.stop();
  });

  it("a rollup that one shard lacks is not read until it is backfilled, and retention reaches every shard", async () => {
    let server = await startServer({ args: ["--no-backfill"] });
    const { data } = server;
    await server.api.send(spansOf(0).map((span) => ({ ...span, start: span.start - 5 * DAY_MS })));
    await deliver(server.api, 1);

    const lastNode = GIVEN_CLUSTER.url.replace(/(?<=@|\/\/)[^@/]*,/, "");
    const spans = `${databaseFor(data)}${GIVEN_CLUSTER.name && "_local"}.span_rows`;
    await queryEach(lastNode, `ALTER TABLE ${spans} CLEAR PROJECTION facets_daily SETTINGS mutations_sync = 2`);
    const wholeDays = { from: `${WINDOW.from.slice(0, 10)}T00:00:00Z`, to: `${WINDOW.to.slice(0, 10)}T00:00:00Z` };
    const facets = () => server.api.get("facets", wholeDays);
    assert.match(await succeed(server.cli(["backfill", "--dry-run"])), /facets_daily/);
    await until(async () => (await facets()).meta.served_by.includes("raw"));
    assert.equal((await facets()).total, 80);
    await succeed(server.cli(["backfill"]));
    const { total, meta } = await facets();
    assert.deepEqual([total, meta.served_by], [80, ["facets_daily"]]);
    await succeed(server.cli(["verify"]));
    await server.stop();

    server = await startServer({ data, args: ["--drop-older", "--retention", "2d"] });
    await until(() => server.output.stderr.includes("retention dropped"));
    assert.equal((await facets()).total, 40);
    await assertHolds(server.api, 1);
    await server.stop();
  });
});
