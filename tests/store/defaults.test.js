// No start of the server costs stored data, or opens it to others.

import assert from "node:assert/strict";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GIVEN_CLUSTER, storeEnvironment } from "../support/clickhouse.js";
import { ANY_PORTS, run, scratchFolder, startServer, succeed, until } from "../support/server.js";

const DAY = 86_400_000;
const [EMBEDDED, SHARED] = [{ skip: Boolean(GIVEN_CLUSTER) }, { skip: !GIVEN_CLUSTER }];

const runOn = (data, ...words) => run([...words, "--data", data], { env: storeEnvironment(data) });
const spansIn = async ({ api }) => (await api.get("facets", { from: "now-100d" })).total;
const retentionOf = async ({ api }) => (await api.get("status")).store.retention_ns / 1e6 / DAY;

/** A span on each of four days, under a retention of 90. */
async function startFilled() {
  const server = await startServer({ args: ["--retention", "90d"] });
  await server.api.send([2, 20, 40, 80].map((days) => ({ trace: days, start: Date.now() - days * DAY })));
  return server;
}

async function assertRefused(data, args, cause) {
  const { code, stderr } = await runOn(data, "serve", ...ANY_PORTS, ...args);
  assert.equal(code, 2, stderr);
  assert.match(stderr, cause);
}

test("a store remembers its retention, and a shorter one drops days only when told to", async () => {
  let server = await startFilled();
  const { data } = server;
  await server.stop();
  await assertRefused(data, ["--retention", "30d"], /30 days would drop 2 of the 4 stored days.*--drop-older/);
  await assertRefused(data, ["--retention", "30m"], /30 minutes would drop 4 of/);

  server = await startServer({ data });
  assert.deepEqual([await retentionOf(server), await spansIn(server)], [90, 4]);
  await server.stop();

  server = await startServer({ data, args: ["--retention", "30d", "--drop-older"] });
  await until(async () => (await spansIn(server)) === 2);
  await server.stop();
  server = await startServer({ data });
  assert.equal(await retentionOf(server), 30);
  await server.stop();
});

test("a backup carries the retention, also into an empty store that had another", async () => {
  const file = join(scratchFolder(), "spanfold.backup");
  const [source, empty] = [await startFilled(), await startServer()];
  await succeed(source.cli(["backup", "--output", file]));
  await Promise.all([source.stop(), empty.stop()]);

  assert.match((await runOn(empty.data, "restore", file)).stdout, /Its retention is 90 days/);
  const server = await startServer({ data: empty.data });
  assert.deepEqual([await retentionOf(server), await spansIn(server)], [90, 4]);
  await server.stop();
});

test("servers that share a store share its retention", SHARED, async () => {
  const first = await startFilled();
  const second = await startServer({ data: first.data });
  assert.equal(await retentionOf(second), 90);
  const third = await startServer({ data: first.data, args: ["--retention", "120d"] });
  await until(async () => (await retentionOf(first)) === 120 && (await retentionOf(second)) === 120);
  await Promise.all([first, second, third].map((server) => server.stop()));
});

test("--demo takes its own store again, but none with other data", async () => {
  const real = await startFilled();
  await real.stop();
  await assertRefused(real.data, ["--demo"], /--demo would mix .*\(spans\)/);

  const first = await startServer({ args: ["--demo"] });
  await first.stop();
  const again = await startServer({ data: first.data, args: ["--demo"] });
  await again.api.uploadCsv("users", "id,username,external\n1,ada,false\n");
  await again.stop();
  await assertRefused(first.data, ["--demo"], /\(activity_users\)/);
});

test("no file of a store is open to other users", EMBEDDED, async () => {
  const data = join(scratchFolder(), "new");
  const server = await startServer({ data, prefix: ["sh", "-c", 'umask 0; exec "$@"', "sh"] });
  await server.api.send([{ status: "error" }]);
  await server.stop();
  const paths = [".", ...readdirSync(data, { recursive: true })];
  const isOpen = (stats) => !stats.isSymbolicLink() && (stats.mode & 0o077) !== 0;
  assert.ok(existsSync(join(data, "engine/store")));
  assert.deepEqual(
    paths.filter((path) => isOpen(lstatSync(join(data, path)))),
    [],
  );
});
